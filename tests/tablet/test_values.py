"""The possession's value on the tablet, and games stored without it. The games are scripted."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.scripted_events import HOME, opportunity, shot, span, tick, touch
from tests.support.tablet_games import choose_team, listed, load, picture, played
from weakside.engine.events import Action, Turnover
from weakside.engine.events.space import OpenHole
from weakside.engine.events.value import ActionValue

EAV, EPV = [0.6, 1.4, 0.9, 0.8, 0.7], [0.85, 1.02, 1.21, 0.95, 0.9]
DELTA = 0.77


def script(valued):
    def known(value):
        return value if valued else None

    options = [
        ActionValue(id, 1.0, 0.5, 2, eav, known(epv)) for id, eav, epv in zip(HOME, EAV, EPV, strict=True)
    ]
    hole = OpenHole(1, -40, 20, 9.0, "h3", 0.8, 0.66, known(1.11))
    ticks = [
        tick(step / 5, eav=options, holes=[hole], epv=known(1.0 if step < 10 else 1.1)) for step in range(30)
    ]
    plays = [
        touch(0, duration=3, points_added=known(0.1)),
        span(Action, 2, kind="pick", player_id="h0", x=-25, y=0, epv_change=known(0.08)),
        opportunity(3, player_id="h2", delta=DELTA, cost=known(0.11), epv=known(1.21)),
    ]
    return played(1, 0, *plays, ticks=ticks, period=2)


def test_the_curve_the_options_and_the_costs_are_in_the_possessions_points(server, tablet):
    load(server, "tablet-valued", script(valued=True))
    page = tablet(f"{server.url}/#game=tablet-valued")
    expect(page.locator(".options .value")).to_have_text([f"{epv:.2f}" for epv in EPV])
    expect(page.locator(".options [aria-current=true] .name")).to_have_text("h2")
    expect(page.locator(".options h3")).to_contain_text("possession worth 1.10")
    expect(page.locator(".best-hole")).to_contain_text("1.11")
    expect(page.locator(".notes li")).to_have_text(re.compile(r".*open, not foundQ2 11:570\.11cost"))

    page.get_by_role("link", name="Replay").tap()
    expect(page.locator(".curves .touch")).to_contain_text("+0.10")
    expect(page.locator(".curves .action")).to_have_text("pick +0.08")
    rise = page.locator(".curve.epv path").last.evaluate("path => path.getBBox().height")
    assert rise > page.locator(".curves").bounding_box()["height"] / 6  # for a tenth of a point
    assert str(DELTA) not in page.locator("main").inner_text()
    page.get_by_role("button", name="Each option").tap()
    expect(page.locator(".curve")).to_have_count(5)

    def court_at(index):
        page.get_by_role("slider").fill(str(index))
        page.wait_for_url(re.compile(f"time={index / 5:.2f}"))
        return picture(page)

    # Nobody moves, so only the arrow to the open man differs.
    assert court_at(12) == court_at(25) != court_at(17)


def test_the_curve_ends_on_what_a_shot_was_worth(server, tablet):
    held = [tick(step / 5, epv=1.0) for step in range(10)]
    in_flight = [tick(step / 5, epv=0.6, handler_id=None, eav=[]) for step in range(10, 20)]
    load(server, "tablet-shot", played(1, 0, shot(1.9, epv=1.45), ticks=held + in_flight, outcome="made"))
    page = tablet(f"{server.url}/#game=tablet-shot&view=replay&possession=1")
    expect(page.locator(".curve.epv")).to_have_text("1.45")


def test_a_game_stored_without_values_shows_its_eav_and_prices_no_miss(server, tablet):
    load(server, "tablet-unvalued", script(valued=False))
    page = tablet(f"{server.url}/#game=tablet-unvalued")
    expect(page.locator(".options .value")).to_have_text([f"{eav:.2f}" for eav in EAV])
    expect(page.locator(".options [aria-current=true] .name")).to_have_text("h1")
    expect(page.locator(".best-hole")).to_contain_text("0.66")
    expect(page.locator(".notes li")).to_have_text(re.compile(r".*open, not foundQ2 11:57$"))
    expect(page.locator(".curve")).to_have_count(5)
    expect(page.get_by_role("button", name="Each option")).to_be_hidden()


def test_the_timeout_leads_with_the_margin_and_each_part_opens_its_plays(server, tablet):
    away = {"team_id": "A", "player_id": "a0"}
    events = [
        *played(1, 0, span(Turnover, 3, player_id="h0"), outcome="turnover"),
        *played(2, 10, shot(13, value=3, **away), team_id="A", outcome="made", points=3),
        *played(3, 20, shot(23), outcome="made", points=2),
        *played(4, 30, shot(33, **away), team_id="A", outcome="made", points=2),
    ]
    load(server, "tablet-margin", events)
    teams = server.http.get("/v1/games/tablet-margin/summary").json()["windows"]["game"]
    ours, theirs = ({line["label"]: line["points"] for line in teams[id]["points_account"]} for id in "HA")
    page = tablet(f"{server.url}/#game=tablet-margin")
    choose_team(page, "Herons")

    expect(page.locator(".ends > :first-child .margin")).to_contain_text("−32 to 5by tracking alone")
    labels = page.locator(".part .label").all_inner_texts()
    shown = [float(text.replace("−", "-")) for text in page.locator(".part b").all_inner_texts()]
    assert shown == pytest.approx([ours[label] - theirs[label] for label in labels], abs=0.051)
    assert sum(shown) == pytest.approx(-3, abs=0.05 * len(shown))
    page.get_by_role("link", name="Turnovers").tap()
    expect(page.locator(".about")).to_contain_text("Turnovers")
    assert listed(page) == [1]


def test_what_mattered_gives_whole_sentences(server, tablet):
    def wordy(route):
        reply = route.fetch().json()
        reply["possessions"][0]["incidents"][0]["text"] = "#34 Antetokounmpo doubled, #5 Carter-Williams free"
        route.fulfill(json=reply)

    load(server, "tablet-wordy", script(valued=True))
    page = tablet(f"{server.url}/#game=tablet-wordy")
    page.route("**/possessions?*", wordy)
    page.reload()
    sentence = page.get_by_text("Carter-Williams free")
    assert sentence.evaluate("text => text.scrollWidth <= text.clientWidth")
