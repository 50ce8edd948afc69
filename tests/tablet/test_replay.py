"""Replay keeps its place, and shows what the record says. The game is scripted."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.scripted_events import opportunity, shot, span, touch
from tests.support.tablet_games import address, choose_team, listed, load, played
from weakside.engine.events import Turnover

GAME = "tablet-scripted"
QUIET = range(6, 40)  # possessions that push the first ones far down the list


@pytest.fixture(scope="module")
def url(server):
    def lost(number, start):
        plays = touch(start + 1, duration=8, outcome="turnover"), span(Turnover, start + 9, player_id="h0")
        return played(number, start, *plays, seconds=11, outcome="turnover")

    passed_over = opportunity(1, handler_id="h0", player_id="h1", duration=2, cost=0.25)
    events = [
        *played(1, 0, passed_over, shot(4, player_id="h2"), outcome="made", points=2),
        *played(2, 20, opportunity(21, handler_id="h1", player_id="h3", cost=0.2)),
        *lost(3, 40),
        *lost(4, 60),
        *lost(5, 80),
        *(event for number in QUIET for event in played(number, 60 + 7 * number, seconds=1)),
    ]
    load(server, GAME, events)
    return f"{server.url}/#game={GAME}"


def test_a_copied_link_opens_with_its_marks_and_its_row_in_sight(tablet, url):
    page = tablet(f"{url}&view=replay&possession=1")
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("slider").fill("7")
    page.get_by_role("button", name="Copy link").tap()

    page = tablet(page.evaluate("navigator.clipboard.readText()"))
    expect(page.get_by_role("slider")).to_have_value("7")
    expect(page.locator(".band")).to_have_text("#Hh open")
    expect(page.locator(".instant")).to_have_text("#Hh make")
    row = page.locator(".possessions [aria-current=true]")
    expect(row).to_contain_text("makes a two")
    expect(row).to_be_in_viewport(ratio=0.9)


def test_filters_tell_a_players_part_move_the_court_and_outlast_a_visit_elsewhere(tablet, url):
    page = tablet(f"{url}&view=replay")
    page.wait_for_url(re.compile(f"possession={QUIET[-1]}"))
    page.get_by_role("button", name="Missed opportunities").tap()
    assert listed(page) == [1, 2]
    page.get_by_label("Player", exact=True).select_option("h3")
    assert listed(page) == [2]
    page.get_by_label("Player", exact=True).select_option("h1")
    expect(page.locator(".possessions .missed")).to_have_text(
        ["1 missed opportunity, as passer", "1 missed opportunity, as open man"]
    )
    expect(page.locator(".moment")).to_contain_text("11:40")

    page.get_by_label("Team").select_option("A")
    expect(page.locator(".banner")).to_have_text("No possession fits")
    expect(page.locator(".options li, .curve, .moment b")).to_have_count(0)
    pixels_a_foot = page.locator("canvas").evaluate("canvas => canvas.getContext('2d').getTransform().a")
    assert pixels_a_foot > 5
    page.get_by_label("Team").select_option("H")

    expect(page.locator(".moment")).to_contain_text("11:40")
    page.get_by_role("slider").fill("12")
    page.get_by_role("link", name="Live").tap()
    page.get_by_role("link", name="Replay").tap()
    expect(page.get_by_role("slider")).to_have_value("12")
    expect(page.get_by_label("Player", exact=True)).to_have_value("h1")
    assert listed(page) == [1, 2]


def test_a_pattern_opens_on_its_first_play_before_the_ball_is_lost(tablet, url):
    page = tablet(url)
    choose_team(page, "Herons")
    page.get_by_role("link", name="lost the ball 3 times").tap()
    earlier, later = (page.get_by_role("button", name=f"{way} possession") for way in ("Earlier", "Later"))
    page.wait_for_url(re.compile("possession=3"))
    expect(earlier).to_be_disabled()
    opens_at = dict(
        pair.split("=") for pair in page.locator(".possessions li a").first.get_attribute("href").split("&")
    )
    assert float(opens_at["time"]) <= 49 - 4

    later.tap()
    later.tap()
    page.wait_for_url(re.compile("possession=5"))
    expect(later).to_be_disabled()
    assert address(page)["about"].endswith("lost the ball 3 times")


def test_what_the_page_does_not_know_is_left_out(tablet, url):
    def with_a_new_kind(route):
        reply = route.fetch().json()
        for row in reply["possessions"]:
            row["incidents"] += [each | {"kind": "dunk", "text": "A dunk"} for each in row["incidents"]]
        route.fulfill(json=reply)

    def with_a_new_type(socket):
        socket.connect_to_server()
        socket.send('{"type": "dunk", "seq": 1, "possession": 1, "phase": "end", "player_id": "h0"}')

    page = tablet(f"{url}&view=replay&possession=1")
    page.route("**/possessions?*", with_a_new_kind)
    page.route_web_socket("**/events?*", with_a_new_type)
    page.reload()
    expect(page.locator(".possessions li")).to_have_count(QUIET[-1])
    expect(page.locator(".band, .instant")).to_have_count(2)
    assert "dunk" not in page.locator("main").inner_text()
