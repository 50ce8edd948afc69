import csv
import re
import shutil
from io import BytesIO
from zipfile import ZipFile

import polars as pl
import pytest
from kloppy import sportscode
from msgspec.structs import replace

from tests.support.scripted_events import MATCHUP, analysis_of, opportunity, possession, shot, tick
from weakside.analysis import find_plays
from weakside.analysis.query.sportscode import parse_offsets, sportscode_xml
from weakside.analysis.report import addresses, files
from weakside.analysis.report.addresses import HOME
from weakside.analysis.report.files import write_report
from weakside.analysis.report.pages import TOPICS
from weakside.analysis.tables.read import read_table
from weakside.engine import WeaksideError
from weakside.engine.matchup import Matchup, Player, Team

MARKUP = "<img src=x onerror=\"document.title='run'\"></svg></script> $a^$ {{7*7}} 李"
FORMULA = '=HYPERLINK("x"),\n1'
ODD_IDS = (Player("../x", "{=1+1}"), Player("../X", "<r><t>a</r>"), Player("007", "https://example.com"))


def one_miss(**unknown):
    return [
        possession(1, 0, **unknown),
        *(tick(n / 5) for n in range(25)),
        opportunity(1, cost=0.5, **unknown),
        shot(4, **unknown),
    ]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def odd_names(tmp_path_factory):
    """Two games of a team whose names look like markup and formulas."""
    folder = tmp_path_factory.mktemp("odd_names")
    players = (Player("h0", MARKUP), Player("h1", FORMULA), Player("h2", "Jokić\x07"), *ODD_IDS)
    matchup = replace(MATCHUP, home=Team("H", MARKUP, "@SUM(1)", players))
    analysis_of(
        folder,
        one_miss(),
        [*one_miss(), opportunity(3, player_id="h2"), *(shot(5, player_id=each.id) for each in ODD_IDS)],
        matchup=matchup,
    )
    write_report(folder)
    return folder


def test_filtering_the_games_filters_the_report(odd_names, tmp_path):
    folder = shutil.copytree(odd_names, tmp_path / "some")
    pl.read_parquet(folder / "games.parquet").head(1).write_parquet(folder / "games.parquet")
    write_report(folder)
    [row] = csv_rows(folder / "csv/possessions.csv")
    assert MARKUP in row["offense_names"]
    assert [path.name for path in (folder / "report/games").iterdir()] == ["1.html"]


def test_any_id_has_a_page_of_its_own_inside_the_report(odd_names, visit):
    for player in ODD_IDS:
        address = addresses.player_page(player.id)
        assert (odd_names / address).resolve().parent == odd_names / "report/players"
        assert visit(odd_names, address).locator("h1").inner_text() == player.name


def test_the_workbook_has_every_table_and_names_stay_text(odd_names):
    sheets = pl.read_excel(odd_names / "report.xlsx", sheet_id=0, raise_if_empty=False)
    saved = {path.stem.removeprefix("report_"): path for path in odd_names.glob("csv/report_*.csv")}
    assert set(sheets["contents"]["Sheet"]) == {*saved, "box_scores"}
    assert {name: len(sheets[name]) for name in saved} == {
        name: len(csv_rows(path)) for name, path in saved.items()
    }
    box = sheets["box_scores"]
    assert {(MARKUP, "h0"), (FORMULA, "h1"), *((each.name, each.id) for each in ODD_IDS)} <= set(
        box["Player", "player_id"].rows()
    )
    assert box["Points"].sum() == 10
    with ZipFile(odd_names / "report.xlsx") as book:
        assert not [name for name in book.namelist() if re.search(b"<f[ >]|<hyperlink", book.read(name))]


def test_what_an_old_game_lacks_is_unknown_in_a_mixed_folder(tmp_path):
    """Version 0.1.0 stored no box score, account, values or garbage time."""
    unvalued = [possession(1, 0), opportunity(1, epv=None, delta=0.9), shot(4, made=False)]
    analysis_of(tmp_path, one_miss(), unvalued)
    for name in ("box_score", "points_account"):
        read_table(tmp_path, name).filter(game_id="1").write_parquet(tmp_path / f"{name}.parquet")
    possessions = read_table(tmp_path, "possessions").with_columns(pl.when(game_id="1").then("telling"))
    possessions.write_parquet(tmp_path / "possessions.parquet")
    write_report(tmp_path)

    def text(address):
        return " ".join(re.sub(r"<[^>]+>", " ", (tmp_path / address).read_text()).split())

    assert [row["margin"] for row in csv_rows(tmp_path / "csv/report_results.csv")] == ["2", ""]
    [offense] = (row for row in csv_rows(tmp_path / "csv/report_teams.csv") if row["team_id"] == "H")
    assert (float(offense["left_per_100"]), offense["opportunities"]) == (50, "2")
    assert "0.5 left by missed opportunities" in text(addresses.team_page("H"))
    assert "+2.0 a game" in text(addresses.team_page("H"))
    assert "1 of the games was stored by version 0.1.0" in text(HOME)
    old = text(addresses.game_page("2"))
    assert "from 1 shots" in old and "left by" not in old and "Box score" not in old


def test_every_kind_of_page_fits_a_laptop_and_a_phone(report, visit):
    own = [next(report.glob(f"report/{kind}/*.html")).relative_to(report) for kind in ("teams", "players")]
    spill = "(tables) => tables.map((table) => table.offsetWidth - table.parentNode.offsetWidth)"
    for address in (HOME, *TOPICS, *own):
        page = visit(report, address)
        page.set_viewport_size({"width": 1200, "height": 800})
        assert max(page.locator("table").evaluate_all(spill), default=0) <= 1, address
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 390, address


def test_names_stay_text_on_the_page(odd_names, visit):
    assert visit(odd_names).title() == "2 games, 2 teams · Weakside"
    for address in (HOME, addresses.PAPERS, addresses.team_page("H"), addresses.player_page("h0")):
        page = visit(odd_names, address)
        assert page.locator("img").count() == 0
        assert MARKUP in page.locator("main").text_content()
    assert MARKUP in page.locator(".player title").all_text_contents()


def test_names_stay_text_in_a_spreadsheet(odd_names):
    row = csv_rows(odd_names / "csv/opportunities.csv")[0]
    assert (row["handler"], row["player"], row["player_id"], float(row["x"])) == (
        MARKUP,
        f"'{FORMULA}",
        "h1",
        -40,
    )
    assert csv_rows(odd_names / "csv/report_players_pass.csv")[0]["team"] == "'@SUM(1)"
    for path in (odd_names / "csv").iterdir():
        cells = [cell for row in csv_rows(path) for cell in row.values()]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))], path


def test_names_stay_text_in_the_timeline(odd_names):
    codes = sportscode.load(BytesIO((odd_names / "sportscode/2.xml").read_bytes())).codes
    assert [(code.labels["Handler"], code.labels["Open player"]) for code in codes] == [
        (MARKUP, FORMULA),
        (MARKUP, "Jokić"),
    ]


def test_clips_line_up_with_the_video_period_by_period(tmp_path):
    events = [
        event
        for period, start in ((1, 100), (2, 1000), (3, 2000))
        for event in (
            possession(period, start, period=period),
            opportunity(start + 10, period=period, possession=period, duration=2.0, missed=period == 1),
        )
    ]
    analysis = analysis_of(tmp_path, events)

    found = find_plays(analysis, of="opportunities")

    def clips(*offsets):
        timeline = sportscode_xml(analysis, found, parse_offsets(analysis, offsets), "opportunities")
        codes = sportscode.load(BytesIO(timeline)).codes
        assert [code.code for code in codes[:2]] == [
            f"Herons: pass opportunity {end}" for end in ("missed", "taken")
        ]
        return [(code.timestamp.total_seconds(), code.end_timestamp.total_seconds()) for code in codes]

    assert clips() == [(6, 15), (906, 915), (1906, 1915)]
    assert clips("1=0:30", "1:2 = 1:00:00.5") == [(36, 45), (3606.5, 3615.5), (4606.5, 4615.5)]
    for offset, message in (("soon", "written like"), ("7=10", "no period 7"), ("x:1=10", "no game x")):
        with pytest.raises(WeaksideError, match=message):
            clips(offset)


@pytest.mark.parametrize(
    "events", [[], one_miss(period=None, start_clock=None)], ids=["no play", "no clocks"]
)
def test_a_game_with_little_known_still_gets_a_report(tmp_path, events):
    analysis_of(tmp_path, events, matchup=Matchup(Team("H"), Team("A"), "fiba"))
    write_report(tmp_path)
    assert ("Player h0 did not find Player h1" if events else "No live play") in (
        tmp_path / "report.html"
    ).read_text()


def test_a_report_replaces_its_own_files_and_no_others(tmp_path, monkeypatch):
    analysis_of(tmp_path, [tick(n / 5) for n in range(3)])
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(WeaksideError, match=r"report\.html was not written by Weakside"):
        write_report(tmp_path)
    (tmp_path / "report.html").unlink()
    assert write_report(tmp_path) == []
    assert pl.read_csv(tmp_path / "csv/positions.csv").height == 30

    (tmp_path / "csv/report_mine.csv").write_text("mine")
    monkeypatch.setattr(files, "SHEET_ROWS", 29)
    assert write_report(tmp_path) == ["positions"]
    assert not (tmp_path / "csv/positions.csv").exists()
    assert (tmp_path / "csv/report_mine.csv").exists()

    (tmp_path / "csv/shots.csv").write_text("edited")
    with pytest.raises(WeaksideError, match=r"shots\.csv"):
        write_report(tmp_path)
    assert (tmp_path / "csv/shots.csv").read_text() == "edited"
