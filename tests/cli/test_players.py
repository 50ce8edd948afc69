import json

import pytest
from typer.testing import CliRunner

from tests.support.scorer_logs import GAME, MATCHUP, fiba_reply, reply, table, v2_rows, v3_rows
from weakside.cli.main import app
from weakside.engine.matchup import Matchup, Team
from weakside.feeds.players import read_players, with_players, without_game

LATER = "0021500002"


def build(*arguments):
    return CliRunner().invoke(app, ["players", *map(str, arguments)])


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    table(v2_rows()).write_csv(folder / "first.csv")
    (folder / "first again.json").write_bytes(reply(v3_rows()))
    (folder / "second.json").write_bytes(reply(v3_rows()[:2], LATER))
    return folder


def test_shots_are_counted_by_zone_and_each_game_once(logs, tmp_path):
    (logs / "broken.json").write_bytes(reply(v3_rows(), "0021500003")[:700])
    result = build(logs, "--out", tmp_path / "players.csv")
    assert "3 players, from 2 games" in result.output
    assert "broken.json is not whole JSON" in result.output
    players = read_players(tmp_path / "players.csv")
    assert (players["7"].three_made, players["7"].three_attempts, players["7"].rim_attempts) == (2, 2, 0)
    assert (players["21"].rim_made, players["21"].rim_attempts) == (0, 2)
    assert (players["8"].ft_made, players["8"].ft_attempts) == (1, 3)


def test_a_games_own_results_never_reach_its_rosters(logs, tmp_path):
    build(logs, "--out", tmp_path / "players.csv")
    players = read_players(tmp_path / "players.csv")
    abe, porter, _ = with_players(MATCHUP, players, GAME).home.players
    assert (abe.name, abe.three_attempts, porter.ft_attempts) == ("Al Abe", 1, None)
    assert with_players(MATCHUP, players, LATER).home.players[1].ft_attempts == 3
    assert without_game(players, Matchup(Team("1"), Team("2")), GAME)["7"].three_attempts == 1
    # Under an id that the file lacks, it could be either of these teams' games.
    assert with_players(MATCHUP, players, "tonight") == MATCHUP
    assert with_players(MATCHUP, players, "0021500777").home.players[0].three_attempts == 2


def test_a_scorer_who_knows_only_shirts_gives_players_by_name(tmp_path):
    for name in ("round-1", "round-2"):
        (tmp_path / f"{name}.json").write_text(json.dumps(fiba_reply()).replace('"Cy"', '"=Cy"'))
    assert build(tmp_path, "--out", tmp_path / "players.csv").exit_code == 0
    cole = with_players(MATCHUP, read_players(tmp_path / "players.csv"), "round-2").away.players[0]
    assert (cole.id, cole.rim_attempts) == ("21", 1)


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    (tmp_path / "log.json").write_text(json.dumps(fiba_reply()).replace('"Bo"', '"=1+1"'))
    build(tmp_path / "log.json", "--out", tmp_path / "players.csv")
    assert ",'=1+1 Cole," in (tmp_path / "players.csv").read_text(encoding="utf-8")


def test_only_its_own_file_is_replaced(logs, tmp_path):
    assert build(logs / "second.json", "--out", tmp_path / "players.csv").exit_code == 0
    assert build(logs, "--out", tmp_path / "players.csv").exit_code == 0
    assert len(read_players(tmp_path / "players.csv")) == 3
    (tmp_path / "mine.csv").write_text("player_id,height\n7,80\n")
    for path in (tmp_path / "mine.csv", logs / "first.csv"):
        before = path.read_bytes()
        assert "left as it is" in str(build(logs, "--out", path).exception)
        assert path.read_bytes() == before


def test_nothing_is_written_from_what_is_no_log(tmp_path):
    assert "No play-by-play" in str(build(tmp_path, "--out", tmp_path / "players.csv").exception)
    assert not list(tmp_path.iterdir())
