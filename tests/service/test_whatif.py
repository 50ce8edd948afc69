from dataclasses import replace

import msgspec
import pytest
from playwright.sync_api import expect

from tests.support.servers import Server
from weakside.feeds.synthetic import synthetic_game

MARKUP = "<img src=x onerror=alert(1)>"
FEWER_MIDRANGE = {"shots": [{"region": "midrange", "scale": 0.1}]}


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    game = synthetic_game(seconds=800, rate=12.5).game
    home = game.matchup.home
    players = (msgspec.structs.replace(home.players[0], name=MARKUP), *home.players[1:])
    matchup = msgspec.structs.replace(game.matchup, home=msgspec.structs.replace(home, players=players))
    with Server(tmp_path_factory.mktemp("service")) as server:
        server.feed(replace(game, matchup=matchup), "first")
        server.http.get("/v1/whatif", timeout=120)  # the worker starts, and loads its kernels
        yield server


def ask(server, **question):
    return server.http.post("/v1/whatif", json={"team": "HAR"} | question, timeout=120)


def test_an_answer_has_before_after_and_seasons(stocked):
    answer = ask(stocked, policy=FEWER_MIDRANGE, seasons=50).json()
    assert answer["after"]["turnovers_per_100"] > answer["before"]["turnovers_per_100"]
    assert sum(answer["seasons"]["after"]["counts"]) == 50
    assert "owe more to the priors" in answer["notes"][-1]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"team": "Foxs"}, "the nearest is 'Summit Foxes'"),
        ({"policy": {"out": [{"player": "Sandovall"}]}}, "the nearest is 'Bram Sandoval'"),
        ({"policy": {"shots": [{"region": "rimm", "scale": 1}]}}, "the nearest is 'rim'"),
        ({"seasons": 10**9}, "seasons"),
    ],
)
def test_a_bad_question_is_refused_by_name(stocked, question, message):
    refusal = ask(stocked, **question)
    assert refusal.status_code == 422
    assert message in refusal.text


def test_the_model_follows_the_stored_games_live_ones_too(stocked):
    alone = ask(stocked).json()
    stocked.feed(synthetic_game(seed=1, seconds=200, rate=12.5).game, "second", end=False)
    both = ask(stocked).json()
    assert (alone["games"], both["games"]) == (1, 2)
    stocked.http.delete("/v1/games/second").raise_for_status()
    assert ask(stocked).json() == alone


def test_with_no_games_the_page_says_so(start_server, tablet):
    page = tablet(f"{start_server().url}/whatif.html", failing_requests=True)
    expect(page.get_by_role("status")).to_contain_text("No game is stored yet", timeout=60_000)


def test_a_slider_shows_what_the_api_answers(stocked, tablet):
    page = tablet(f"{stocked.url}/whatif.html?game=first")
    turnovers = page.locator("[data-figure=turnovers_per_100] strong")
    expect(turnovers).to_have_text("0.00", timeout=60_000)
    expect(page.get_by_label("Shooter").get_by_role("option", name=MARKUP)).to_have_count(1)

    for value in ("-30", "-60", "-90"):
        page.get_by_role("slider", name="Mid-range").fill(value)
    change = ask(stocked, policy=FEWER_MIDRANGE).json()["change"]["turnovers_per_100"]
    expect(turnovers).to_have_text(f"{change:+.2f}", timeout=60_000)
    expect(page.locator("#seasons:not(.behind)")).to_contain_text("500 simulated seasons", timeout=60_000)

    page.get_by_role("button", name="By player").click()
    expect(page.locator("#found")).to_contain_text("rules found", timeout=60_000)
    page.get_by_role("button", name="Reset").click()
    expect(turnovers).to_have_text("0.00", timeout=60_000)
