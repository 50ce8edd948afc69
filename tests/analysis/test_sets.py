import numpy as np
import polars as pl
import pytest

from tests.support.commands import weakside
from tests.support.scouting_season import ELBOW, STAGGER, Season, five
from weakside.analysis import find_plays
from weakside.analysis.scouting.diagram import frames_of
from weakside.analysis.scouting.paths import ORDERS, aligned, distances
from weakside.analysis.scouting.set_moves import Move, sentence_of
from weakside.analysis.scouting.sets import find_sets, name_set, sets_of
from weakside.analysis.tables.openings import SECONDS
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

TWO_SETS = [(ELBOW, 0.15), (STAGGER, 0.07)]


def sets_in(folder):
    return find_sets(Analysis(folder), "aaa")


def test_the_distance_is_the_least_over_every_mirroring_and_order():
    first, second = np.random.default_rng(1).normal(0, 15, (2, 4, 6, len(SECONDS), 2)).astype(np.float32)

    def slowly(one, other):
        return min(
            np.sqrt(((one[order] * (1, side) - other) ** 2).sum(axis=2).mean())
            for order in ORDERS
            for side in (1, -1)
        )

    expected = np.array([[slowly(one, other) for other in second] for one in first])
    assert distances(first, second) == pytest.approx(expected, abs=1e-3)
    gaps = aligned(first, second[0])[0] - second[0]
    assert np.sqrt((gaps**2).sum(axis=3).mean(axis=(1, 2))) == pytest.approx(expected[:, 0], abs=1e-3)


def test_sets_are_found_on_either_side_with_their_roles_and_moves(tmp_path):
    elbow, stagger = sets_in(Season(rounds=6, sets=TWO_SETS).write(tmp_path))
    assert (len(elbow.runs), len(stagger.runs)) == (pytest.approx(80, abs=20), pytest.approx(37, abs=14))
    assert elbow.men == five("AAA")
    assert 0.1 < elbow.runs["mirrored"].mean() < 0.4
    assert elbow.path[1:, -1] - elbow.path[1:, 0] == pytest.approx(ELBOW, abs=1.5)
    assert (elbow.title, sentence_of(elbow.path, elbow.moves, "nba")) == (
        "Elbow entry to Diaz",
        "1 to 4 at the left elbow.",
    )
    listed = find_plays(tmp_path, of="possessions", team="AAA", set=elbow.id)
    assert listed.select("game_id", "possession").equals(elbow.runs.select("game_id", "possession"))


@pytest.mark.parametrize("seed", range(3))
def test_one_formation_with_cuts_at_random_is_no_set(tmp_path, seed):
    assert sets_in(Season(rounds=6, seed=seed).write(tmp_path)) == []


def test_what_is_run_only_in_odd_games_is_no_set(tmp_path):
    run, never = (Season(rounds=6, sets=sets).write(tmp_path / str(len(sets))) for sets in (TWO_SETS, []))
    odd = pl.col("game_id").rank("dense") % 2 == 1
    halves = [
        pl.read_parquet(run / "openings.parquet").filter(odd),
        pl.read_parquet(never / "openings.parquet").filter(~odd),
    ]
    pl.concat(halves).write_parquet(run / "openings.parquet")
    assert sets_in(run) == []


def test_a_name_stays_with_its_set_when_games_are_added(tmp_path):
    _, stagger = before = sets_in(Season(rounds=4, sets=TWO_SETS).write(tmp_path))
    weakside("scout", tmp_path, "--team", "AAA", "--name", f"{stagger.id}=<b>Floppy = 2")
    assert [len(each.runs) for each in sets_in(tmp_path)] == [len(each.runs) for each in before]
    assert "&lt;b&gt;Floppy = 2" in (tmp_path / "scout_AAA.html").read_text(encoding="utf-8")

    # Other games, in which it has become the commoner of the two.
    named, other = sets_in(Season(rounds=8, seed=1, sets=[(ELBOW, 0.07), (STAGGER, 0.2)]).write(tmp_path))
    assert (named.id, named.name, other.given_name) == (stagger.id, "<b>Floppy = 2", None)
    assert named.path[1:, -1] - named.path[1:, 0] == pytest.approx(STAGGER, abs=1.5)
    assert len(find_plays(tmp_path, of="possessions", set="<b>floppy = 2")) == len(named.runs) > 100

    with pytest.raises(WeaksideError, match="is already called"):
        name_set(tmp_path, "aaa", other.id, "<B>floppy = 2")
    name_set(tmp_path, "aaa", named.name, "")
    assert all("Floppy" not in name for name in sets_of(Analysis(tmp_path), "aaa")["set"])


def test_a_wrong_id_or_name_or_file_is_refused_and_loses_nothing(tmp_path):
    elbow, _ = sets_in(Season(rounds=4, sets=TWO_SETS).write(tmp_path))
    with pytest.raises(WeaksideError, match=f"no set 'zzzz'; its sets are {elbow.id}"):
        name_set(tmp_path, "aaa", "zzzz", "Horns")
    with pytest.raises(WeaksideError, match="at most 40"):
        name_set(tmp_path, "aaa", elbow.id, "Horns" * 9)
    (tmp_path / "set_names.json").write_text("my notes")
    with pytest.raises(WeaksideError, match="is not a list of named sets"):
        name_set(tmp_path, "aaa", elbow.id, "Horns")
    assert (tmp_path / "set_names.json").read_text() == "my notes"


def test_a_diagram_draws_each_move_in_its_own_way():
    start = np.array([(-14, 0), (-14, 0), (-24, -19), (-42, 22), (-28, -8), (-28, 8)], np.float32)
    cuts = np.array([(0, 0), (0, 20), (-18, -3), (1, 0), (0, 0), (10, 6)], np.float32)
    path = start[:, None] + cuts[:, None] * np.linspace(0, 1, 6, dtype=np.float32)[:, None]
    first, second = frames_of(path, [Move(2, "pick", 4, 0), Move(4, "pass", 0, 3)])
    assert [stroke.kind for stroke in first.strokes] == ["dribble", "cut", "screen"]
    assert [stroke.kind for stroke in second.strokes] == ["cut", "cut", "cut", "pass"]
    assert (first.spots[0], second.spots[0]) == ((0, -14), (8, -14))


def test_openings_hold_the_positions_of_a_game(analysed_game):
    analysis = Analysis(analysed_game)
    openings = analysis.table("openings")
    assert len(openings) >= 5
    for row in openings.iter_rows(named=True):
        now = SECONDS.index(0)
        tick = analysis.scan("ticks").filter(time=row["time"]).collect().row(0, named=True)
        men = analysis.scan("positions").filter(time=row["time"]).select("player_id", "x", "y").collect()
        spots = {id: (x, y) for id, x, y in men.rows()}
        expected = [(tick["ball_x"], tick["ball_y"]), *map(spots.get, row["player_ids"])]
        stored = np.array([row["x"], row["y"]]).T.reshape(6, -1, 2)[:, now]
        assert stored == pytest.approx(np.array(expected), abs=0.5)
        assert row["player_ids"][row["holders"][now]] == tick["handler_id"]
