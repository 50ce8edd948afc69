import re
import shutil
from html import unescape
from urllib.parse import parse_qs, urlsplit

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.commands import weakside
from tests.support.scouting_season import ELBOW, TEAMS, Season, five
from weakside.analysis import find_plays
from weakside.analysis.scouting.comparisons import comparisons
from weakside.analysis.scouting.defenders import defender_repeats
from weakside.analysis.scouting.evidence import supported
from weakside.analysis.scouting.team import Scouted
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

PLANTED = {"worths": {("aaa3", kind): 0.6 for kind in ("post_up", "cut")}}
# Defenders differ on every team, and AAA's second is the worst.
LEAKY = {man: 0.12 * (2 - place) for team in TEAMS for place, man in enumerate(five(team))} | {"aaa2": 0.45}


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    made = Season(rounds=20, sets=[(ELBOW, 0.1)], name="<i>Alpha</i> & Co", leaky=LEAKY, **PLANTED)
    return made.write(tmp_path_factory.mktemp("scouted"))


def scout(folder, *options, team="AAA"):
    printed = weakside("scout", folder, "--team", team, *options)
    headlines = re.findall(r"^\d\. (.*?\.)", printed, re.MULTILINE)
    return headlines, (folder / "scout_AAA.html").read_text(encoding="utf-8")


def defenders_in(page):
    return re.findall(r"<tr><td>(\w+)</td>", page.split('data-name="defenders">')[1].split("</table>")[0])


def test_the_keys_are_what_was_planted(season):
    headlines, page = scout(season, team="aaa")
    assert "Attack Bell." in headlines
    assert len({"Stop Cole in the post.", "Stop Cole cutting."} & set(headlines)) == 1
    assert len(headlines) <= 5
    assert defenders_in(page) == ["Bell", "Ames", "Cole", "Diaz", "Enyo"]
    assert "&lt;i&gt;Alpha&lt;/i&gt; &amp; Co" in page
    assert "<i>Alpha" not in page


def test_ones_own_team_is_spoken_of_as_ours(season):
    headlines, page = scout(season, "--ours")
    assert "Bell's man scores well." in headlines
    assert not re.search(
        r"\b(they|their|attack him)\b", re.sub(r"(?s)<(script|style).*?</\1>", "", page), re.I
    )


def test_luck_makes_next_to_no_keys_and_ranks_no_defender(tmp_path):
    analysis = Analysis(Season().write(tmp_path))
    teams = [Scouted(analysis, team.lower()) for team in TEAMS]
    tried = [comparisons(team, defender_repeats(team)) for team in teams]
    assert sum(each.testable and each.by_luck < 0.05 for own in tried for each in own) >= 5
    assert sum(len(supported(own)) for own in tried) <= 1
    _, page = scout(tmp_path)
    assert re.search("Cannot tell( more)? from 12 games", page)
    assert "In order of time on the floor" in page
    assert defenders_in(page) == ["Ames", "Bell", "Cole", "Diaz", "Enyo"]


@pytest.mark.parametrize("luck_only", [False, True])
def test_a_habit_is_a_key_and_so_is_a_yield_unless_only_the_shot_model_believes_it(tmp_path, luck_only):
    worths = {(man, "post_up"): 0.8 for man in five("AAA")}
    headlines, _ = scout(Season(rounds=8, worths=worths, luck_only=luck_only, drops=0.85).write(tmp_path))
    assert "They drop on more picks than most." in headlines
    assert ("They score well in the post." in headlines) != luck_only


@pytest.mark.parametrize(
    ("one_in", "bell"), [(4, "Bell gets more than his share."), (1, "Their offense runs through Bell.")]
)
def test_an_offense_does_not_run_through_a_reserve_who_shoots_a_lot(tmp_path, one_in, bell):
    Season(rounds=8).write(tmp_path)
    plays, possessions = (pl.read_parquet(tmp_path / f"{name}.parquet") for name in ("plays", "possessions"))
    with_bell, ender, ids = (
        pl.col("possession") // 2 % one_in == 0,
        pl.col("player_id"),
        pl.col("offense_ids"),
    )
    plays.with_columns(
        pl.when(with_bell)
        .then(ender.replace(["aaa3", "aaa4"], "aaa2"))
        .otherwise(ender.replace("aaa2", "aaa1"))
    ).write_parquet(tmp_path / "plays.parquet")
    possessions.with_columns(
        pl.when(with_bell).then(ids).otherwise(ids.list.set_difference(["aaa2"]))
    ).write_parquet(tmp_path / "possessions.parquet")
    assert bell in scout(tmp_path)[0]


def test_shooters_are_judged_on_their_makes_here_and_on_record(tmp_path):
    Season(rounds=4).write(tmp_path)
    records = {
        "aaa1": (225, 500),
        "aaa2": (180, 500),
        "aaa3": (125, 500),
        "aaa4": (200, 400),
        "aaa5": (9, 10),
    }
    players, shots = (pl.read_parquet(tmp_path / f"{name}.parquet") for name in ("players", "shots"))
    players.with_columns(
        pl.col("player_id")
        .replace_strict({id: each[place] for id, each in records.items()}, default=None)
        .alias(name)
        for place, name in enumerate(("three_made", "three_attempts"))
    ).write_parquet(tmp_path / "players.parquet")
    shots.filter((pl.col("player_id") != "aaa4") | (pl.col("value") == 2)).write_parquet(
        tmp_path / "shots.parquet"
    )
    table = scout(tmp_path)[1].split('data-name="shooters">')[1].split("</table>")[0]
    assert dict(re.findall(r"<tr><td>(\w+)</td><td>([^<]+)</td>", table)) == {
        "Ames": "Never leave",
        "Bell": "Close out",
        "Cole": "Can be left",
        "Diaz": "Seldom shoots",
        "Enyo": "Cannot tell",
    }


def test_each_count_and_mean_is_that_of_the_plays_that_it_opens(season):
    page, analysis = scout(season)[1], Analysis(season)
    cells = re.findall(r'<td class="number"[^>]*>(.*?)</td>', page)
    assert all(cell.startswith("<a ") or cell in ("–", "0") for cell in cells)
    links = {}
    for href, shown in re.findall(
        r'<a class="plays" href="([^"]+)">([\d,.]+)(?: plays?| runs| shots?)?</a>', page
    ):
        links.setdefault(href, set()).add(shown.replace(",", ""))
    assert len(links) > 200
    for href, shown in links.items():
        rows = find_plays(analysis, **parse_qs(urlsplit(unescape(href)).fragment))
        assert rows.height, href
        if counts := [each for each in shown if each.isdigit()]:
            assert str(rows.height) in counts, href
        # The defenders' figures are differences, which are signed.
        if len(means := [float(each) for each in shown if "." in each]) > 1:
            points = rows["points"] if "points" in rows else rows["value"] * rows["made"]
            assert min(abs(mean - points.mean()) for mean in means) <= 0.00501, href


def test_one_game_says_what_happened_and_plays_it_with_no_network(analysed_game, tmp_path, tablet):
    folder = shutil.copytree(analysed_game, tmp_path / "game")
    team = Analysis(folder).sides["abbreviation"][0]
    assert "support no key" in weakside("scout", folder, "--team", team)
    page = tablet((folder / f"scout_{team}.html").as_uri())
    expect(page.get_by_text("Cannot tell from 1 game")).to_be_visible()
    expect(page.get_by_text("Sets: cannot tell")).to_be_visible()
    clip = page.locator(".clip").first
    expect(clip.locator(".player")).to_have_count(10)
    resting = clip.locator(".ball").get_attribute("transform")
    clip.get_by_role("button", name="Play").click()
    expect(clip.locator(".ball")).not_to_have_attribute("transform", resting)


def test_it_prints_as_a_page_for_the_coach_one_for_each_regular_and_the_sets(season, tablet):
    scout(season)
    printed = tablet((season / "scout_AAA.html").as_uri()).pdf(format="Letter")  # shorter than A4
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1 + 5 + 1


def test_games_without_play_types_are_left_out_or_refused(season, tmp_path):
    folder = shutil.copytree(season, tmp_path / "mixed")
    plays = pl.read_parquet(folder / "plays.parquet")
    plays.filter(pl.col("game_id") >= "002").write_parquet(folder / "plays.parquet")
    page = scout(folder)[1]
    assert "18 games" in page
    assert "So are 2 games with no play types" in page
    (folder / "plays.parquet").unlink()
    with pytest.raises(WeaksideError, match=r"version 0\.1\.0; run `weakside analyze"):
        scout(folder)


def test_an_unknown_team_and_a_page_of_the_users_own_are_refused(season, tmp_path):
    with pytest.raises(WeaksideError, match="team 'ZZZ'"):
        scout(season, team="ZZZ")
    folder = shutil.copytree(season, tmp_path / "edited")
    (folder / "scout_AAA.html").write_text("my notes")
    with pytest.raises(WeaksideError, match="was not written by Weakside"):
        scout(folder)
    assert (folder / "scout_AAA.html").read_text() == "my notes"
