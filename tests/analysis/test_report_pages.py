"""The report as its reader meets it: saved as files, in a browser."""

import re
from itertools import combinations

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.scripted_events import AWAY, analysis_of, opportunity, possession, span, tick
from weakside.analysis.report import addresses
from weakside.analysis.report.files import write_report
from weakside.analysis.tables.read import read_table
from weakside.engine.events import Action
from weakside.engine.matchup import Matchup, Player, Team

PACERS = [
    "Paul George",
    "George Hill",
    "Solomon Hill",
    "Monta Ellis",
    "C.J. Miles",
    "Ian Mahinmi",
    "Lavoy Allen",
]
DEFENDERS = 160


@pytest.fixture(scope="module")
def pacers(tmp_path_factory):
    """Every five of seven Pacers misses an opportunity, and many defenders are driven at once each."""
    folder = tmp_path_factory.mktemp("pacers")
    home = Team("H", "Indiana Pacers", "IND", tuple(Player(f"h{n}", name) for n, name in enumerate(PACERS)))
    away = Team("A", "Miami Heat", "MIA", tuple(Player(id, f"Windy {id}") for id in AWAY))
    events = [tick(n / 5) for n in range(5)]
    for n, five in enumerate(combinations([player.id for player in home.players], 5)):
        period, clock = 1 + n // 5, (700, 600, 590, 61, 9)[n % 5]
        when = {"possession": n + 1, "period": period, "start_clock": clock}
        events += [possession(n + 1, 10 * n, offense_ids=list(five), **when)]
        events += [opportunity(10 * n + 1, cost=0.1 + (8 * n % 21) / 100, **when)]
    events += [possession(22, 300, team_id="A", defense_ids=[f"h{n}" for n in range(5)])]
    drive = {"kind": "drive", "player_id": "h0", "x": -30, "y": 0}
    events += [span(Action, 1, defender_id=f"d{n}", space_change=80.0 - n, **drive) for n in range(DEFENDERS)]
    analysis_of(folder, events, matchup=Matchup(home, away))
    write_report(folder)
    return folder


def found(page, name, text):
    figure = page.locator(f"[data-name={name}]")
    figure.get_by_role("searchbox").fill(text)
    return figure.locator("tbody tr:visible").count()


def test_the_space_tables_keep_every_defender(pacers, visit):
    rows = visit(pacers, addresses.SPACE).locator("[data-name=space_defenders] tbody tr")
    assert rows.count() == len(pl.read_csv(pacers / "csv/report_space_defenders.csv")) == DEFENDERS
    expect(rows.filter(has_text=f"d{DEFENDERS - 1}: drives")).to_contain_text("−79")


def test_a_search_finds_names_in_full_and_not_their_parts_in_other_names(pacers, visit):
    page = visit(pacers, addresses.LINEUPS)
    counts = {
        "Paul George": 15,
        "george hill": 15,
        "Paul George, George Hill": 10,
        "ellis george hill": 10,
        "CJ Miles": 15,
        "P. George": 15,
        "Pacers": 21,
        "ind": 21,
        "Heat": 1,
        "": 22,
    }
    assert {text: found(page, "lineups", text) for text in counts} == counts


def test_a_search_passes_over_folded_plays_and_says_when_it_finds_nothing(pacers, visit):
    page = visit(pacers, addresses.SPACE)
    status = page.locator("[data-name=space_defenders]").get_by_role("status")
    assert found(page, "space_defenders", "Paul George") == 0  # he drove at every one of them
    expect(status).to_have_text("No row matches “Paul George”.")
    assert found(page, "space_defenders", "d159") == 1
    expect(status).to_be_empty()


def test_when_sorts_in_the_order_of_play_and_a_cost_by_its_size(pacers, visit):
    table = visit(pacers, addresses.COSTLIEST).locator("[data-name=costliest]")

    def sorted_by(heading, place):
        table.get_by_role("button", name=heading).click()
        return table.locator(f"td:nth-child({place})").all_inner_texts()

    clocks = ("11:40", "10:00", "9:50", "1:01", "0:09")
    played = [f"Q{period} {clock}" for period in (1, 2, 3, 4) for clock in clocks] + ["OT1 11:40"]
    assert sorted_by("When", 1) == played
    assert sorted_by("When", 1) == played[::-1]
    assert sorted_by("Cost", 6) == [f"{n / 100:.2f}" for n in range(30, 9, -1)]


def test_a_measure_that_was_not_seen_to_repeat_does_not_sort(pacers, visit):
    table = visit(pacers, addresses.PAPERS).locator("[data-name=players_pass]")
    assert "MOR\xa0†" in table.locator("th").all_text_contents()
    assert table.get_by_role("button", name=re.compile("MOR|MOV|Delta")).count() == 0
    expect(table).to_contain_text("ranks nobody")


def test_a_game_opens_on_its_margin_with_the_box_score_beside_it(report, visit):
    page = visit(report)
    page.set_viewport_size({"width": 1200, "height": 800})
    margin, box = page.locator(".bars"), page.locator("[data-name=totals]")
    left, right = margin.bounding_box(), box.bounding_box()
    assert left["y"] == right["y"] and left["x"] < right["x"]
    expect(margin.locator("ul")).to_be_in_viewport(ratio=1)

    game = read_table(report, "games").row(0, named=True)
    away, home = (
        read_table(report, "box_score").filter(team_id=game[f"{side}_id"])["points"].sum()
        for side in ("away", "home")
    )
    assert box.locator("tbody tr").first.locator("td").all_inner_texts() == ["Points", str(away), str(home)]
    parts = [text.split() for text in margin.locator("li > b").all_inner_texts() if text != "even"]
    for_home = sum(float(size) * (1 if team == game["home_abbreviation"] else -1) for team, size in parts)
    assert home != away and for_home == pytest.approx(home - away, abs=0.35)


def test_a_leading_play_runs_in_the_saved_file(report, visit):
    clip = visit(report).locator(".clip").first
    assert clip.locator(".player:visible").count() == 10
    player, slider = clip.locator(".picked1"), clip.get_by_role("slider")
    at_rest = player.get_attribute("transform")
    clip.get_by_role("button", name="Play").click()
    expect(player).not_to_have_attribute("transform", at_rest)
    slider.press("Home")
    expect(clip.get_by_role("button")).to_have_text("Play")
    assert float(slider.input_value()) < 0 < float(clip.locator("output").inner_text())


def test_names_lead_to_their_own_pages(pacers, visit):
    page = visit(pacers)
    page.get_by_role("link", name="Teams").click()
    page.get_by_role("link", name="Indiana Pacers").first.click()
    expect(page.locator("h1")).to_have_text("Indiana Pacers")
    expect(page.locator("[aria-current]")).to_have_text("Teams")
    page.get_by_role("link", name="MIA at IND").click()
    page.get_by_role("link", name="Paul George").first.click()
    expect(page.locator("h1")).to_have_text("Paul George")


def test_no_link_is_dead(report):
    for path in report.rglob("*.html"):
        for href in set(re.findall(r'<a [^>]*?href="([^"]+)"', path.read_text())):
            assert (path.parent / href).is_file(), (path, href)
