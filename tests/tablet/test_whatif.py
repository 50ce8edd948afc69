"""The what-if page, in a real browser on a real service."""

import re
from dataclasses import replace

import msgspec
import pytest
from playwright.sync_api import expect

from tests.support.servers import Server
from weakside.analysis.whatif.policy import read_policy
from weakside.feeds.synthetic import synthetic_game

MARKUP = '<img src="x" onerror=alert(1)>\\'
WAIT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("service")) as server:
        yield server


@pytest.fixture(scope="module")
def stocked(empty):
    game = synthetic_game(seconds=800, rate=12.5).game
    home = game.matchup.home
    players = (msgspec.structs.replace(home.players[0], name=MARKUP), *home.players[1:])
    matchup = msgspec.structs.replace(game.matchup, home=msgspec.structs.replace(home, players=players))
    empty.feed(replace(game, matchup=matchup), "first")
    empty.http.get("/v1/whatif", timeout=120)  # the worker starts, and loads its kernels
    return empty


@pytest.fixture
def page(stocked, tablet):
    page = tablet(f"{stocked.url}/whatif.html?game=first", failing_requests=True)
    expect(turnovers(page)).to_have_text("0.00", **WAIT)
    return page


def turnovers(page):
    return page.locator("[data-figure=turnovers_per_100] strong")


def ask(server, policy):
    return server.http.post("/v1/whatif", json={"team": "HAR", "policy": policy}, timeout=120).json()


def signed(value):
    return f"{value:+.2f}".replace("-", "−")


def test_with_no_games_the_page_says_so(empty, tablet):
    page = tablet(f"{empty.url}/whatif.html", failing_requests=True)
    expect(page.get_by_role("status")).to_contain_text("No game is stored yet", **WAIT)


def test_a_slider_shows_what_the_api_answers(stocked, page):
    expect(page.get_by_label("Shooter").get_by_role("option", name=MARKUP)).to_have_count(1)
    for value in ("-30", "-60", "-90"):
        page.get_by_role("slider", name="Mid-range").fill(value)
    change = ask(stocked, {"shots": [{"region": "midrange", "scale": 0.1}]})["change"]
    expect(turnovers(page)).to_have_text(signed(change["turnovers_per_100"]), **WAIT)
    expect(page.locator("#seasons:not(.behind)")).to_contain_text("500 simulated seasons", **WAIT)
    page.get_by_role("button", name="Reset").click()
    expect(turnovers(page)).to_have_text("0.00", **WAIT)


def test_a_search_is_told_whole_and_apart_and_outlasts_a_reload_and_a_file(stocked, page):
    page.get_by_label("Shooter").select_option(MARKUP)
    page.get_by_role("slider", name="Rim").fill("50")
    page.get_by_label("Out", exact=True).select_option(MARKUP)
    for choice in ("Shooter", "Passes to"):
        expect(page.get_by_label(choice).get_by_role("option", name=MARKUP)).to_have_count(0)
    expect(page.get_by_role("slider", name="Rim")).to_have_value("0")
    page.get_by_role("slider", name="Paint").fill("-20")
    page.get_by_role("button", name="By situation").click()

    page.get_by_role("link", name="Live").click()
    page.go_back()
    page.reload()
    by_hand = {"shots": [{"region": "paint", "scale": 0.8}], "out": [{"player": MARKUP}]}
    answer = ask(stocked, by_hand | {"search": {}})
    assert len(answer["found"]) > 6
    expect(page.locator("#found tbody tr")).to_have_count(len(answer["found"]), **WAIT)
    expect(page.locator("#found th")).to_have_count(3)
    own = signed(ask(stocked, by_hand)["change"]["points_per_100_possessions"])
    expect(page.locator("#found")).to_contain_text(f"{own} from your own changes, with {MARKUP} out")

    with page.expect_download() as saved:
        page.get_by_role("button", name="Save policy").click()
    policy = read_policy(saved.value.path()).model_dump(by_alias=True)
    assert ask(stocked, policy)["change"] == answer["change"]


def test_another_team_starts_blank_and_busy_and_an_outage_passes(page):
    held = []
    page.route("**/v1/whatif", lambda route: held.append(route))
    page.get_by_label("Team").select_option(label="Summit Foxes")
    expect(page.get_by_text("Working…")).to_be_visible()
    expect(turnovers(page)).to_have_count(0)

    page.unroute("**/v1/whatif")
    page.context.set_offline(True)
    page.get_by_role("slider", name="Rim").fill("20")
    expect(page.get_by_role("status")).to_contain_text("Tablet offline")
    page.context.set_offline(False)
    expect(page.get_by_role("status")).to_be_hidden()
    expect(turnovers(page)).to_have_text(re.compile("[+−]"), **WAIT)
    page.reload()
    expect(page.get_by_label("Team").locator(":checked")).to_have_text("Summit Foxes")
