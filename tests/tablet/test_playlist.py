"""Playlists, and `weakside open` as one site."""

import io
import re

import pytest
from kloppy import sportscode
from playwright.sync_api import expect

from tests.fixtures.tablet import LANDSCAPE, PHONE, PORTRAIT
from tests.support.scouting_season import ELBOW, STAGGER, Season
from tests.support.short_season import ODD, OpenFolder, game
from tests.support.tablet_games import load


def tab(page, name):
    return page.get_by_role("navigation", name="Weakside").get_by_role("link", name=name)


def playing(page):
    return page.get_by_role("list", name="Playlist").locator("[aria-current=true]")


def test_a_pairs_picks_against_a_drop_take_three_taps_and_play_one_after_another(tablet, opened):
    page = tablet(opened.url)
    tab(page, "Plays").tap()
    page.get_by_role("link", name="Wade–Whiteside picks 9").tap()
    page.get_by_role("link", name="Drop 3").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("3 plays2.00 points a play · 3 games")
    expect(page).to_have_url(re.compile("coverage=drop&n=3$"))
    expect(page.locator(".moment")).to_contain_text("Q1 11:58")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Next play")).to_be_disabled()

    page.get_by_role("button", name="Copy link").tap()
    other = tablet(page.get_by_role("textbox", name="Link").input_value())
    expect(playing(other)).to_contain_text("3Wade scores 2")
    other.get_by_role("link", name="Remove Wade–Whiteside picks").tap()
    expect(other.get_by_role("heading", level=1)).to_contain_text("6 plays")
    other.go_back()
    expect(other.get_by_role("heading", level=1)).to_contain_text("3 plays")


def test_a_playlist_is_exported(tablet, opened):
    page = tablet(f"{opened.url}/plays.html#game=2&team=POR")
    expect(playing(page)).to_contain_text(f"{ODD.split(' ', 1)[1]} scores 2")
    files = {}
    for name in ("Sportscode", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).tap()
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    assert [
        code.labels["Player"] for code in sportscode.load(io.BytesIO(files["POR-at-MIA-POR.xml"])).codes
    ] == [ODD]
    assert len(files["POR-at-MIA-POR.csv"].splitlines()) == 2
    assert page.title() == "Plays · Weakside"


def test_what_cannot_be_played_says_why(tablet, opened):
    page = tablet(f"{opened.url}/plays.html#game=1&period=3", failing_requests=True)
    expect(page.locator(".banner")).to_have_text("Tracking did not see this play")
    page.get_by_role("textbox", name="Find a player").fill("Johnson")
    page.keyboard.press("Enter")
    expect(page.locator(".banner")).to_contain_text("could be James Johnson")
    page.get_by_role("textbox", name="Find a player").fill("Tyler Johnson")
    page.keyboard.press("Enter")
    expect(page.locator(".banner")).to_have_text("No play fits")
    page.get_by_role("link", name="Remove Q3").tap()
    expect(playing(page)).to_contain_text("Johnson scores 3")


def test_a_playlist_carries_on_after_an_outage(tablet, opened):
    page = tablet(f"{opened.url}/plays.html#player=Whiteside&game=1", failing_requests=True)
    expect(playing(page)).to_contain_text("Whiteside misses")
    page.context.set_offline(True)
    page.get_by_role("link", name="Remove Hassan Whiteside").tap()
    expect(page.locator(".banner")).to_have_text("Tablet offline. Trying again.")
    page.context.set_offline(False)
    expect(page.locator(".moment")).to_contain_text("Q1")


def test_every_page_has_the_one_navigation_and_the_reports_numbers_open_their_plays(tablet, opened):
    page = tablet(opened.url)
    page.locator("main a.plays").first.tap()
    expect(page.locator(".moment")).to_contain_text("Q")
    for name, content in (
        ("Replay", ".possessions li"),
        ("Timeout", ".choices button"),
        ("Games", ".games li"),
        ("Report", ".masthead"),
    ):
        tab(page, name).tap()
        expect(page.locator(content).first).to_be_visible()
        expect(tab(page, name)).to_have_attribute("aria-current", "page")


@pytest.mark.parametrize("viewport", [LANDSCAPE, PORTRAIT, PHONE], ids=str)
def test_the_court_and_its_controls_fit_the_screen(tablet, opened, viewport):
    page = tablet(f"{opened.url}/plays.html#team=MIA&action=pick&handler=h0&screener=h1", viewport)
    for part in (page.locator("canvas"), page.get_by_role("button", name="Next play"), tab(page, "Games")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator("canvas").bounding_box()["height"] >= 200
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_the_bench_lists_tonights_plays(tablet, server):
    load(server, "tablet-playlist", game())
    page = tablet(f"{server.url}/#game=tablet-playlist&view=replay")
    expect(page.locator(".possessions li").first).to_be_visible()
    tab(page, "Plays").tap()
    expect(page.get_by_role("heading", level=1)).to_contain_text("6 plays")
    expect(page.locator(".moment")).to_contain_text("Q1")
    expect(tab(page, "Report")).to_have_count(0)
    server.http.delete("/v1/games/tablet-playlist")


def test_staff_name_a_set_on_its_scouting_page_and_find_it_by_that_name(tablet, tmp_path):
    folder = Season(rounds=4, sets=[(ELBOW, 0.15), (STAGGER, 0.07)]).write(tmp_path / "season")
    with OpenFolder(tmp_path, folder) as site:
        page = tablet(f"{site.url}/scout/", failing_requests=True)
        page.locator("main a[href$='aaa']").tap()
        expect(tab(page, "Scouting")).to_have_attribute("aria-current", "page")
        first, second = (page.get_by_role("textbox", name="Name of set").nth(place) for place in (0, 1))
        first.fill("<b>Horns, twist")
        first.press("Enter")
        expect(page.get_by_role("heading", name="<b>Horns, twist").first).to_be_visible()
        page.wait_for_load_state()
        second.fill("<b>horns, twist")
        second.press("Enter")
        expect(second).to_have_js_property("validity.customError", True)

        found = site.http.get("/v1/plays", params={"of": "possessions", "set": "<B>horns,  twist"}).json()
        offered = site.http.get("/v1/plays?of=possessions&team=AAA&choices=true").json()["choices"]
        commonest = next(group["choices"][0] for group in offered if group["title"] == "Set")
        assert (commonest["label"], commonest["count"]) == ("<b>Horns, twist", found["count"])
        assert "unknown set 'Floppy'" in site.http.get("/v1/plays?set=Floppy&team=AAA").text
