"""A folder never loses a game to another with its id or file name, nor to a run with other settings."""

import dataclasses
import shutil
from pathlib import Path

import pytest

from tests.support.commands import weakside
from tests.support.game_files import moments_of, sportvu_json
from tests.support.scripted_events import MATCHUP, possession, tick
from tests.support.wire import new_id
from weakside.analysis.pipeline.season import analyze_into
from weakside.analysis.tables.read import read_table
from weakside.engine import WeaksideError
from weakside.engine.matchup import Matchup
from weakside.feeds.remote import Remote
from weakside.feeds.synthetic import synthetic_game

IDS = ["0021500001", "0021500002", "0021500003"]


def run(out, *games, **options):
    return analyze_into(out, games, jobs=1, **options)


def column(folder, name):
    return read_table(folder, "games")[name].to_list()


def write(path, game, first=0, step=1):
    path.parent.mkdir(exist_ok=True)
    path.write_text(sportvu_json(game, moments_of(game)[first::step], game_id="0021500007"))
    return path


@pytest.fixture(scope="module")
def nights():
    """Two games of the same teams; the second is the longer."""
    return [synthetic_game(seed, seconds=seconds).game for seed, seconds in ((1, 20), (2, 25))]


@pytest.mark.parametrize("place", ["monday/game.json", "tuesday/game.json", "tuesday/other.json"])
@pytest.mark.parametrize("options", [{}, {"threshold": 0.9}])
def test_a_rematch_under_the_same_id_replaces_nothing_unasked(nights, tmp_path, place, options):
    out, first = tmp_path / "out", write(tmp_path / "monday/game.json", nights[0])
    run(out, first)
    first.unlink()
    second = write(tmp_path / place, nights[1])
    with pytest.raises(WeaksideError, match=r"with other play|another threshold"):
        run(out, second, **options)
    assert column(out, "frames") == [500]
    run(out, second, replace=True)
    assert column(out, "frames") == [625]


def test_a_file_rewritten_with_other_teams_is_refused(nights, tmp_path):
    run(tmp_path / "out", write(tmp_path / "game.json", nights[0]))
    teams = nights[0].matchup
    swapped = dataclasses.replace(nights[0], matchup=Matchup(teams.away, teams.home))
    with pytest.raises(WeaksideError, match=r"of other teams.*--replace"):
        run(tmp_path / "out", write(tmp_path / "game.json", swapped))


def test_a_fuller_recording_of_the_same_game_replaces_it_and_a_thinner_does_not(nights, tmp_path):
    out = tmp_path / "out"
    thin = write(tmp_path / "thin/game.json", nights[0], first=101, step=3)
    run(out, thin)
    run(out, write(tmp_path / "full/game.json", nights[0]))
    shutil.rmtree(tmp_path / "full")
    with pytest.raises(WeaksideError, match="again"):
        run(out, thin)
    assert column(out, "frames") == [500]


def test_of_two_runs_at_once_with_other_thresholds_the_slower_is_refused(short_games, tmp_path):
    def overtake(text, done, _):
        if text == f"{IDS[0]}.json" and not (tmp_path / "games.parquet").exists():
            run(tmp_path, short_games / f"{IDS[1]}.json", threshold=0.9)

    with pytest.raises(WeaksideError, match=r"--threshold 0\.9"):
        run(tmp_path, short_games / f"{IDS[0]}.json", threshold=1.1, progress=overtake)
    assert run(tmp_path, short_games / f"{IDS[2]}.json", threshold=0.9).held == 2
    assert column(tmp_path, "game_id") == IDS[1:]


def test_a_change_of_threshold_reaches_the_tables_only_with_every_game(short_games, tmp_path):
    games, out = Path(shutil.copytree(short_games, tmp_path / "games")), tmp_path / "out"
    run(out, games, threshold=1.1)
    assert run(out, games, threshold=0.9, shard=(0, 2)).held is None
    (games / f"{IDS[1]}.json").write_text('{"gameid": "0021500002", "events": [')
    with pytest.raises(WeaksideError, match=f"as they were.*{IDS[1]}"):
        run(out, games, threshold=0.9)
    assert column(out, "threshold") == [1.1] * 3
    run(out, short_games, threshold=0.9, shard=(1, 2))
    assert column(out, "threshold") == [0.9] * 3


def test_a_run_stopped_while_it_replaces_a_game_loses_neither(short_games, tmp_path):
    run(tmp_path, short_games / f"{IDS[0]}.json")
    [kept] = (tmp_path / ".weakside-analysis/games").iterdir()
    kept.rename(tmp_path / ".weakside-analysis/replaced" / kept.name)
    assert run(tmp_path, short_games / f"{IDS[1]}.json").held == 2


def test_an_export_replaces_a_game_only_with_more_of_itself(server, synthetic, tmp_path):
    game_id, game = new_id(), synthetic.game

    def export(*options):
        weakside("games", "export", game_id, "--out", tmp_path, "--url", server.url, *options)

    server.feed(game, game_id, end=False, frames=game.frames[:200])
    export()
    server.feed(game, game_id, frames=game.frames[:400])
    export()
    assert column(tmp_path, "frames") == [400]

    for matchup in (game.matchup, MATCHUP):
        Remote(server.url).load(game_id, matchup, [tick(0.2), possession(1, 0)], replace=True)
        with pytest.raises(WeaksideError, match=f"not exported: {game_id}"):
            export()
    export("--as", "tuesday")
    assert column(tmp_path, "frames") == [400, None]
    export("--replace")
    assert column(tmp_path, "home_id") == ["H", "H"]
    server.http.delete(f"/v1/games/{game_id}")


def test_a_plot_replaces_only_an_untouched_plot(analysed_game, tmp_path):
    folder, plot = shutil.copytree(analysed_game, tmp_path / "folder"), tmp_path / "plots" / "change.svg"
    policy = Path(__file__).parents[2] / "docs/policies/no-midrange.toml"

    def draw(team):
        weakside("whatif", folder, "--team", team, "--policy", policy, "--seasons", 0, "--plot", plot)
        return plot.read_bytes()

    first, second = draw("1"), draw("2")
    assert first != second
    plot.write_bytes(second + b"<!-- mine -->")
    with pytest.raises(WeaksideError, match=r"change\.svg was not written by Weakside, or was changed"):
        draw("1")
    assert [path.read_bytes() for path in plot.parent.iterdir()] == [second + b"<!-- mine -->"]
