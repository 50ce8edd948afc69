"""Every number of the served report opens its plays."""

import html
import re

import pytest

from tests.support.report_links import faults_of
from weakside.analysis import analyze
from weakside.analysis.report import addresses, pages
from weakside.analysis.tables.read import Analysis


@pytest.fixture(scope="module")
def analysis(synthetic, game_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logged")
    (log := folder / "log.json").write_text(synthetic.game.play_by_play.drop("game_id").write_json())
    analyze(game_file, pbp=log, out=folder / "out", threshold=1.0)
    return Analysis(folder / "out")


def test_a_count_is_as_long_as_its_playlist(analysis):
    team, player = analysis.table("shots").select("team_id", "player_id").row(0)
    checked = [addresses.HOME, *pages.TOPICS, addresses.team_page(team), addresses.player_page(player)]
    compared, faults = faults_of(analysis, checked)
    assert compared > 100 and not faults


def test_a_served_page_links_its_numbers_and_an_unknown_page_is_none(analysis):
    def link(plays):
        return f"/plays?of={plays.get('of')}&where={plays.get('where')}"

    page = html.unescape(pages.served_page(analysis, addresses.HOME, link))
    threes = analysis.table("shots").filter(value=3, team_id=analysis.games["home_id"][0])
    assert f"""href="/plays?of=shots&where=['value=3']">{threes["made"].sum()}–{len(threes)}</a>""" in page
    assert re.search('href="/report/players/[^"]+.html"', page)
    assert pages.served_page(analysis, addresses.game_page("none"), link) is None
