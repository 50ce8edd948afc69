import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import polars as pl
import py7zr
import pytest
import yaml
from polars.testing import assert_frame_equal

from tests.fixtures.analyst import LOW_THRESHOLD
from tests.support.commands import weakside
from weakside.analysis import analyze
from weakside.analysis.pipeline.game_cache import Store
from weakside.analysis.pipeline.season import analyze_into
from weakside.analysis.possessions import record_of
from weakside.analysis.progress import in_lines
from weakside.analysis.tables.read import read_table
from weakside.engine import Engine, WeaksideError
from weakside.engine.events import Possession, Shot
from weakside.feeds import read_game

WEAKSIDE = Path(sys.executable).with_name("weakside")
IDS = ["0021500001", "0021500002", "0021500003"]


def run(out, *games, **options):
    return analyze_into(out, games, **{"jobs": 1} | options)


def game_ids(folder):
    return read_table(folder, "games")["game_id"].to_list()


def stored_events(folder):
    [game] = Store(folder).games()
    return Store(folder).events(game)


def assert_same_tables(folder, expected):
    for name, table in expected.items():
        assert_frame_equal(read_table(folder, name), table)


@pytest.fixture(scope="module")
def season(short_games):
    return analyze(short_games, jobs=1)


@pytest.fixture
def games(short_games, tmp_path):
    return Path(shutil.copytree(short_games, tmp_path / "games"))


def write_log(path, game_id, shots):
    """The NBA's play-by-play of these rows of `shots`, two seconds late."""
    rows = [
        {
            "GAME_ID": game_id,
            "EVENTMSGTYPE": 1 if shot["made"] else 2,
            "PERIOD": shot["period"],
            "PCTIMESTRING": "{}:{:02}".format(*divmod(int(shot["game_clock"]) - 2, 60)),
            "HOMEDESCRIPTION": "3PT Jump Shot" if shot["value"] == 3 else "Jump Shot",
            "VISITORDESCRIPTION": None,
            "PLAYER1_ID": shot["player_id"],
            "PLAYER1_TEAM_ID": shot["team_id"],
        }
        for shot in shots.iter_rows(named=True)
    ]
    path.parent.mkdir(exist_ok=True)
    pl.DataFrame(rows).write_csv(path)
    return path


def test_the_stored_events_and_tables_are_those_of_the_engine_fed_live(game_file, analysed_game):
    game = read_game(game_file)
    engine = Engine(game.matchup, threshold=LOW_THRESHOLD)
    live = [event for at in range(0, len(game.frames), 7) for event in engine.feed(game.frames[at : at + 7])]
    live += engine.finish()
    assert stored_events(analysed_game) == live
    shots = [(event.start_time, event.p_make) for event in live if isinstance(event, Shot)]
    assert read_table(analysed_game, "shots").select("time", "p_make").rows() == shots != []
    assert (read_table(analysed_game, "shots")["x"] < 0).all()

    row = read_table(analysed_game, "games").row(0, named=True)
    clock = game.frames.records["game_clock"]
    assert row["coverage"] == pytest.approx((clock[0] - clock[-1]) / 2880, abs=0.002)
    assert (row["threshold"], row["models"], row["log_shots_matched"]) == (LOW_THRESHOLD, "default", None)


def test_play_by_play_corrects_outcomes_and_points_in_tables_and_events(game_file, analysed_game, tmp_path):
    tracked = read_table(analysed_game, "shots")
    miss = tracked.row(by_predicate=pl.col("id") == tracked.filter(made=False)["id"][0], named=True)
    unlogged = tracked.filter("made")["id"][0]
    logged = tracked.filter(pl.col("id") != unlogged).with_columns(
        made=pl.col("made") | (pl.col("id") == miss["id"])
    )
    found = analyze(
        game_file, out=tmp_path / "out", pbp=write_log(tmp_path / "log.csv", "0021500009", logged)
    )

    outcomes = {
        id: rest for id, *rest in found["shots"]["id", "made", "made_tracked", "outcome_source"].rows()
    }
    assert outcomes[miss["id"]] == [True, False, "play_by_play"]
    assert unlogged not in outcomes
    assert found["games"]["log_shots_matched", "log_shots_only_tracked"].row(0) == (len(logged), 1)
    points = dict(logged.group_by("possession").agg((pl.col("made") * pl.col("value")).sum()).rows())
    assert points.items() <= dict(found["possessions"]["possession", "points"].rows()).items()

    events = record_of(read_game(game_file).matchup, stored_events(tmp_path / "out")).spans
    assert next(event for event in events if isinstance(event, Shot) and event.id == miss["id"]).made
    assert points.items() <= {each.id: each.points for each in events if isinstance(each, Possession)}.items()


@pytest.mark.parametrize(
    ("game_id", "team_id", "message"),
    [("0021500777", pl.col("team_id"), "0021500777"), ("0021500009", pl.lit("99"), "its teams are 99")],
)
def test_the_log_of_another_game_is_refused(game_file, analysed_game, tmp_path, game_id, team_id, message):
    shots = read_table(analysed_game, "shots").with_columns(team_id=team_id)
    with pytest.raises(WeaksideError, match=message):
        analyze(game_file, pbp=write_log(tmp_path / "log.csv", game_id, shots))


def test_a_game_without_a_log_is_analysed_and_redone_when_its_log_arrives(short_games, season, tmp_path):
    def log(game_id):
        write_log(tmp_path / "logs" / f"{game_id}.csv", game_id, season["shots"].filter(game_id=game_id))

    log(IDS[0])
    assert run(tmp_path / "out", short_games, pbp=tmp_path / "logs").without_log == IDS[1:]
    log(IDS[1])
    outcome = run(tmp_path / "out", short_games, pbp=tmp_path / "logs")
    assert (outcome.analysed, outcome.resumed, outcome.without_log) == (1, 2, IDS[2:])


def test_a_file_among_the_logs_that_cannot_be_read_is_named(short_games, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "friday.csv").write_text("when,what\n1,tip\n")
    command = WEAKSIDE, "analyze", short_games / f"{IDS[0]}.json", "--pbp", "logs", "--out", "out"
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Not read as play-by-play: logs/friday.csv" in done.stderr


def test_bad_files_are_skipped_with_a_warning_that_names_them(games):
    (games / "0021500002.json").write_text('{"gameid": "0021500002", "events": [')
    (games / "empty.7z").touch()
    with pytest.warns(UserWarning, match="Skipped") as caught:
        assert analyze(games, jobs=1)["games"]["game_id"].to_list() == [IDS[0], IDS[2]]
    assert "0021500002.json" in str(caught[0].message)
    assert "empty.7z" in str(caught[1].message)


def test_a_changed_file_players_file_or_threshold_is_never_taken_as_done(games, tmp_path):
    out, players = tmp_path / "out", tmp_path / "players.csv"
    assert run(out, games).analysed == 3
    assert run(out, games).analysed == 0

    path = games / "0021500001.json"
    shorter = json.loads(path.read_text())
    del shorter["events"][0]["moments"][500:]
    path.write_text(json.dumps(shorter))
    assert run(out, games).analysed == 1
    assert read_table(out, "games")["frames"][0] == 500

    player_id = read_table(out, "players")["player_id"][0]
    players.write_text(f"player_id,name\n{player_id},Renamed\n")
    run(out, games, players=players)
    assert read_table(out, "players").filter(player_id=player_id)["name"].to_list() == ["Renamed"] * 3
    run(out, games, players=players, threshold=0.7)
    assert read_table(out, "games")["threshold"].to_list() == [0.7] * 3


def test_games_are_added_to_a_folder_but_never_mixed_across_settings(short_games, tmp_path):
    run(tmp_path, short_games / "0021500002.json")
    run(tmp_path, short_games / "0021500001.json")
    assert game_ids(tmp_path) == IDS[:2]
    with pytest.raises(WeaksideError, match=r"other models .*0021500002: --models default"):
        run(tmp_path, short_games / "0021500001.json", models="paper")
    assert read_table(tmp_path, "games")["models"].to_list() == ["default"] * 2


def test_a_game_in_two_files_counts_once_from_the_fuller(games, tmp_path):
    part = json.loads((games / "0021500001.json").read_text())
    del part["events"][0]["moments"][100:]
    (games / "0 part.json").write_text(json.dumps(part))
    outcome = run(tmp_path / "out", games)
    assert list(outcome.skipped) == [games / "0 part.json"]
    assert read_table(tmp_path / "out", "games")["source"].to_list() == [f"{id}.json" for id in IDS]


def test_a_later_run_keeps_the_fuller_file_and_another_games_teams(games, tmp_path):
    whole, out = games / "0021500001.json", tmp_path / "out"
    run(out, whole)
    part = json.loads(whole.read_text())
    del part["events"][0]["moments"][100:]
    (tmp_path / "part.json").write_text(json.dumps(part))
    part["events"][0]["home"], part["events"][0]["visitor"] = (
        part["events"][0][side] for side in ("visitor", "home")
    )
    (tmp_path / whole.name).write_text(json.dumps(part))
    for name, reason in (("part.json", "again"), (whole.name, "of other teams")):
        with pytest.raises(WeaksideError, match=reason):
            run(out, tmp_path / name)
    assert read_table(out, "games")["frames"].item() == len(read_game(whole).frames)
    (tmp_path / "part.json").replace(whole)  # the same file, changed
    assert (run(out, whole).analysed, read_table(out, "games")["frames"].item()) == (1, 100)


def test_a_players_file_beside_the_games_is_used_and_only_their_players_count(games, season, tmp_path):
    out, player_id = tmp_path / "out", season["players"]["player_id"][0]

    def heights():
        return read_table(out, "players").filter(player_id=player_id)["height"].to_list()

    (games / "players.csv").write_text(f"player_id,height\n{player_id},90\n")
    outcome = run(out, tmp_path)
    assert (heights(), outcome.problems()) == ([90] * 3, [])
    assert "players.csv" in outcome.players
    (games / "players.csv").write_text(f"player_id,height\n{player_id},90\nstranger,70\n")
    assert run(out, games).resumed == 3
    (games / "players.csv").unlink()
    assert (run(out, games).analysed, heights()) == (3, [None] * 3)


def test_a_conversion_is_told_at_every_run_and_kept(games, tmp_path):
    path = games / f"{IDS[0]}.json"
    game = json.loads(path.read_text())
    for moment in game["events"][0]["moments"]:
        moment[5][0][4] *= 12  # the ball's height, in inches
    path.write_text(json.dumps(game))
    [told], [again] = (run(tmp_path / "out", path).problems() for _ in range(2))
    [note] = read_table(tmp_path / "out", "games")["notes"][0]
    assert told == again == f"{path}: {note}"
    assert "height" in note
    weakside("report", tmp_path / "out")


def test_a_players_file_of_strangers_is_remarked_on(games, tmp_path):
    (tmp_path / "players.csv").write_text("player_id,height\nnobody,80\n")
    [remark] = run(tmp_path / "out", games / "0021500001.json", players=tmp_path / "players.csv").problems()
    assert "nobody on the rosters" in remark


def test_a_log_without_team_ids_gives_the_same_points(real_data, tmp_path):
    game, log = real_data / "thinned/0021500019.7z", real_data / "play_by_play/0021500019.csv.gz"
    pl.read_csv(log, infer_schema=False).drop("PLAYER1_TEAM_ID").write_csv(tmp_path / "log.csv")
    full, bare = (analyze(game, pbp=each)["possessions"] for each in (log, tmp_path / "log.csv"))
    assert_frame_equal(bare, full)


def test_a_file_that_is_not_ours_or_was_edited_is_never_overwritten(short_games, tmp_path):
    game, theirs = short_games / "0021500001.json", tmp_path / "shots.parquet"
    theirs.write_text("mine")
    with pytest.raises(WeaksideError, match=r"shots\.parquet was not written by Weakside"):
        run(tmp_path, game)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(theirs, "mine")]

    theirs.rename(tmp_path / "notes.txt")
    run(tmp_path, game)
    pl.read_parquet(theirs).with_columns(note=1).write_parquet(theirs)
    with pytest.raises(WeaksideError, match=r"shots\.parquet"):
        run(tmp_path, game)
    assert "note" in pl.read_parquet(theirs)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_output_among_the_games_is_not_read_back_as_games(games):
    run(games, games)
    outcome = run(games, games)
    assert (outcome.resumed, outcome.skipped) == (3, {})


def test_shards_leave_the_tables_of_one_run(short_games, season, tmp_path):
    done = [run(tmp_path, short_games, shard=(index, 4)).analysed for index in (3, 1, 0, 2)]
    assert done == [0, 1, 1, 1]
    assert_same_tables(tmp_path, season)


def test_an_archive_is_unpacked_beside_the_imports_and_races_with_none(short_games, season, tmp_path):
    with py7zr.SevenZipFile(
        tmp_path / "game.7z", "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]
    ) as archive:
        archive.write(short_games / "0021500001.json", "game.json")
    script = """
import sys, threading
from weakside.analysis import analyze
aside = lambda: threading.current_thread() is not threading.main_thread()
package = lambda name: name.partition(".")[0] not in sys.stdlib_module_names
sys.addaudithook(lambda event, given: event == "import" and aside() and package(given[0]) and print(given[0]))
print(analyze("game.7z")["ticks"].height)
"""
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert shown == f"{season['ticks'].filter(game_id=IDS[0]).height}\n"


def test_a_killed_run_resumes_to_the_same_tables(short_games, season, tmp_path):
    command = [WEAKSIDE, "analyze", short_games, "--out", tmp_path, "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        next(line for line in process.stderr if line.startswith("[1/3]"))
        os.killpg(process.pid, signal.SIGKILL)
    assert run(tmp_path, short_games).resumed >= 1
    assert_same_tables(tmp_path, season)


def test_off_a_terminal_each_game_that_is_analysed_gets_a_line(short_games, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("weakside.analysis.progress.LINE_SECONDS", 1e9)
    run(tmp_path, short_games / f"{IDS[0]}.json")
    run(tmp_path, short_games, progress=in_lines())
    assert capsys.readouterr().err == f"[1/2] {IDS[1]}.json\n[2/2] {IDS[2]}.json\n"


def test_the_command_shows_a_bar_on_a_terminal_and_lists_what_it_skipped(games, season, tmp_path):
    (games / "empty.7z").touch()
    screen, terminal = pty.openpty()
    command = [WEAKSIDE, "analyze", games, "--out", tmp_path / "out", "--jobs", "2"]
    with subprocess.Popen(
        command, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    assert b"100%" in shown
    assert b"3 analysed, 1 skipped" in shown
    assert b"empty.7z" in shown.splitlines()[-1]
    assert_same_tables(tmp_path / "out", season)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "nowhere.7z", "--out", "out"], "nowhere.7z does not exist"),
        (["analyze", "empty.7z", "--out", "out", "--shard", "4/4"], "--shard must be"),
        (["analyze", "empty.7z", "--out", "out", "--pbp", "logs"], "logs does not exist"),
        (["analyze", "empty.7z", "--out", "out"], "No tracking in empty.7z"),
        (["report", "."], "has no games.parquet"),
    ],
)
def test_a_mistake_ends_in_one_line_and_leaves_nothing(tmp_path, arguments, message):
    (tmp_path / "empty.7z").touch()
    done = subprocess.run([WEAKSIDE, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["empty.7z"]


def test_the_indexed_job_gives_each_pod_one_shard():
    job = yaml.safe_load((Path(__file__).parents[2] / "k8s/season/job.yaml").read_text())["spec"]
    [container] = job["template"]["spec"]["containers"]
    [index] = [each for each in container["env"] if "job-completion-index" in str(each)]
    assert job["completionMode"] == "Indexed"
    assert f"--shard=$({index['name']})/{job['completions']}" in container["args"]


def test_the_manuals_example_runs(games, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs/analysis.md").read_text(encoding="utf-8")
    for extra in sorted(games.iterdir())[1:]:
        extra.unlink()
    monkeypatch.chdir(games.parent)
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "opportunities" in capsys.readouterr().out
