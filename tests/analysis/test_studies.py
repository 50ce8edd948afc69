import numpy as np
import polars as pl
import pytest
from scipy.spatial import ConvexHull
from typer.testing import CliRunner

from tests.support.game_files import skillcorner_lines, write_skillcorner
from tests.support.staged_plays import stage
from weakside.analysis import analyze
from weakside.analysis.pipeline.game_cache import save_games
from weakside.analysis.report import space
from weakside.analysis.report.blocks import Note, Table
from weakside.analysis.report.page import build_sections
from weakside.analysis.studies.choice import choice_table
from weakside.analysis.studies.controls import CONTROLS, space_at
from weakside.analysis.studies.effects import effects_section
from weakside.analysis.studies.moments import MOTION_FEATURES, NULL, SCENE_FEATURES
from weakside.analysis.studies.outlook import hull_area
from weakside.analysis.studies.prediction import Trial
from weakside.analysis.studies.run import gather, run_studies
from weakside.analysis.tables.build import Provenance
from weakside.analysis.tables.read import Analysis
from weakside.analysis.tables.timeline import NO_TICK, Timeline
from weakside.cli.main import app
from weakside.engine import Engine, WeaksideError
from weakside.engine.survey import Surveyor
from weakside.feeds.synthetic import synthetic_game


def tables_of(*sections):
    return {block.name: block.rows for each in sections for block in each.blocks if isinstance(block, Table)}


def folder_of(out, *games):
    played = []
    for game in games:
        engine = Engine(game.matchup)
        played.append((game.id, game.matchup, engine.feed(game.frames) + engine.finish(), Provenance()))
    save_games(out, played)
    return out


@pytest.fixture(scope="module")
def one_game(analysed_game):
    analysis = Analysis(analysed_game)
    return analysis, gather(analysed_game, False, analysis.games["game_id"])[0]


def test_a_window_stays_within_its_run_of_play():
    times = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 5.0, 5.2]
    timeline = Timeline(pl.DataFrame({"time": times, "possession": [1, 1, 1, 1, 2, 2, 2, 2]}))
    assert timeline.nearest(np.array([0.25, 3.0])).tolist() == [1, NO_TICK]
    assert timeline.around(np.array([3, 5]), [-1, 1, 20]).tolist() == [
        [2, NO_TICK, NO_TICK],
        [4, NO_TICK, NO_TICK],
    ]
    change = timeline.change(np.array([1, 3, 6, 8, 100, 100, 0, 0.0]), np.array([1, 3, NO_TICK]))
    np.testing.assert_array_equal(change, [5, np.nan, np.nan])


def test_the_voronoi_baseline_gives_each_cell_to_the_nearest_player():
    scenes = stage({"a": [(0, -14, 0), (2, -38, 9)]})
    surveyor = Surveyor("nba", np.ones((47, 50), np.float32), CONTROLS["voronoi"])
    space_at(surveyor, scenes, np.array([3]))
    offense, defense = np.linalg.norm(scenes["xy"][3][..., None] - surveyor.cells, axis=2).min(axis=1)
    clear = abs(offense - defense) > 0.05
    np.testing.assert_allclose(surveyor.field[clear], (offense < defense)[clear], atol=1e-4)


def test_kinematic_control_is_the_field_with_next_to_no_uncertainty():
    scenes = stage({"a": [(0, -14, 0), (2, -38, 9)]})
    scenes["velocity"] = np.random.default_rng(0).normal(0, 9, scenes["velocity"].shape)
    certain, nearly = (
        space_at(Surveyor("nba", np.ones((47, 50), np.float32), movement), scenes, np.arange(len(scenes)))
        for movement in (CONTROLS["kinematic"], CONTROLS["kinematic"]._replace(indecision=1e-5))
    )
    assert certain[:, 0].min() > 50
    np.testing.assert_allclose(certain, nearly, atol=1)


def test_hull_area():
    spots = np.random.default_rng(0).normal(0, 10, (50, 5, 2))
    assert hull_area(spots @ [1, 1j]) == pytest.approx([ConvexHull(each).volume for each in spots])


def test_the_studies_see_the_changes_that_the_engine_told(one_game):
    analysis, found = one_game
    told = analysis.table("actions").filter(kind="pick")["space_change"].drop_nulls().to_numpy()
    studied = found.moments.filter(kind="pick")["probabilistic"].to_numpy()
    assert len(studied) >= 5
    assert abs(studied[:, None] - told).min(axis=1).max() < 0.5  # tables hold rounded positions


def test_outcomes_are_those_of_the_next_three_seconds(one_game):
    analysis, found = one_game
    shots = found.outlook["shot"].sum()
    assert 1.5 < shots / len(analysis.table("shots")) <= 4  # one sampled tick a second
    assert found.outlook.select((pl.col("open_shot", "rim_shot") <= pl.col("shot")).all()).row(0) == (
        True,
        True,
    )
    assert 0 < found.choices.group_by("row").agg(pl.sum("first"))["first"].mean() <= 1


def test_matching_on_the_scene_removes_regression_to_the_mean():
    rng = np.random.default_rng(0)
    level = np.append(rng.normal(200, 50, 3000), rng.normal(260, 10, 200))
    kinds = [NULL] * 3000 + ["closeout", "pick"] * 100
    change = 10 - 0.5 * (level - 200) + 40 * (np.array(kinds) == "pick")
    others = (
        "holes",
        "kinematic",
        "voronoi",
        "ball_aware",
        "earlier",
        "later",
        "from_pick",
        "half_life",
        "points",
    )
    moments = pl.DataFrame(
        {name: rng.random(3200) for name in (*others, *SCENE_FEATURES, *MOTION_FEATURES)}
        | {"game_id": rng.choice(list("abcd"), 3200), "kind": kinds, "level": level, "probabilistic": change}
    ).with_columns(
        pl.lit(None, pl.String).alias(name) for name in ("location", "coverage", "screener_coverage")
    )
    rows = {
        row["action"]: row for row in tables_of(effects_section(moments))["definitions"].iter_rows(named=True)
    }
    assert (rows["Closeout"]["probabilistic"], rows["Closeout"]["scene"]) == pytest.approx((-30, 0), abs=2)
    assert (rows["Pick"]["probabilistic"], rows["Pick"]["scene"]) == pytest.approx((10, 40), abs=2)


def test_prediction_finds_a_planted_signal_and_cannot_learn_a_game_by_heart():
    rng, count = np.random.default_rng(0), 3000
    game, shot = rng.integers(6, size=count), rng.random(count) < 0.3
    own_game = {
        f"spacing.{each}": (game == each) * (shot - 0.5) for each in range(6)
    }  # tells all, in one game
    noise = {
        f"{group}.x": rng.random(count) for group in ("ball", "voronoi", "kinematic", "trend", "ball_aware")
    }
    signal = {
        "probabilistic.space": shot + rng.normal(0, 1, count),
        "shot": shot * 1.0,
        "game_id": game.astype(str),
    }
    aucs = Trial(pl.DataFrame(own_game | noise | signal)).aucs("logistic", "shot").mean()
    assert aucs["Baseline"].item() == pytest.approx(0.5, abs=0.04)
    assert aucs["+ field"].item() == pytest.approx(0.76, abs=0.04)


def test_the_first_hole_is_set_against_the_largest_and_the_nearest():
    holes = pl.DataFrame(
        {
            "game_id": "g",
            "row": [1, 1, 2, 2, 3],  # the last tick offers no choice
            "points": [0.9, 0.2, 0.3, 0.8, 1.0],
            "mass": [5.0, 50, 5, 50, 9],
            "distance": [9.0, 4, 4, 9, 1],
            "first": [True, False, False, True, True],
            "reached": False,
            "own": False,
            "value": 1.0,
        }
    )
    assert choice_table(holes).rows.select("n", "best", "largest", "lead", "nearest").row(0) == (
        2,
        1,
        0.5,
        0.5,
        0,
    )


def test_the_command_writes_every_study(tmp_path):
    folder = folder_of(tmp_path, *(synthetic_game(seed, seconds=200, rate=12.5).game for seed in range(3)))
    result = CliRunner().invoke(app, ["studies", str(folder)], catch_exceptions=False)
    assert "studies.html" in result.stdout
    assert "Which hole to use" in (folder / "studies.html").read_text()

    def written(name):
        return pl.read_csv(folder / "studies" / f"study_{name}.csv")

    assert written("actions").filter(action="Drive")["change"].item() > 0
    assert written("prediction_logistic").filter(outcome="Any shot")["Baseline"].item() > 0.6
    alike = dict(written("robustness").select("variant", "each").iter_rows())
    assert alike["Reaction 0.1 s"] > 0.95 > alike["Voronoi control"]

    (folder / "studies.html").write_text("my notes")
    with pytest.raises(WeaksideError, match="changed since"):
        CliRunner().invoke(app, ["studies", str(folder)], catch_exceptions=False)
    assert (folder / "studies.html").read_text() == "my notes"


@pytest.mark.parametrize("seconds", [3, 12])
def test_a_clip_gives_what_it_can(tmp_path, seconds):
    analysis = Analysis(folder_of(tmp_path, synthetic_game(seconds=seconds).game))
    notes = [block.text for each in run_studies(analysis) for block in each.blocks if isinstance(block, Note)]
    assert any("3 or more games" in note for note in notes)


def test_a_folder_without_play_is_refused(tmp_path):
    game = synthetic_game(seconds=1).game
    save_games(tmp_path, [(game.id, game.matchup, [], Provenance())])
    assert build_sections(Analysis(tmp_path), [space.section]) == []
    with pytest.raises(WeaksideError, match="no half-court play"):
        run_studies(Analysis(tmp_path))


def test_skillcorners_labels_are_valued_studied_and_reported(tmp_path):
    made = synthetic_game(seconds=90, court="fiba")
    first_time = made.game.frames.records["time"][0]
    lines = list(skillcorner_lines(made.game))
    picks = [
        {
            "period": 1,
            "frame": lines[round((pick.start_time - first_time) * 25)]["frameIdx"],
            "ballhandlerId": int(pick.player_id),
            "screenerId": int(pick.partner_id),
            "bhrDefType": "ice",
        }
        for pick in made.truth.picks
    ]
    analyze(write_skillcorner(tmp_path / "game", made.game, lines, {"picks": picks}), out=tmp_path / "out")
    analysis = Analysis(tmp_path / "out")
    assert analysis.table("labelled_actions")["space_change"].count() == len(picks) > 1

    labelled, detected = (tables_of(*run_studies(analysis, detected=choice)) for choice in (False, True))
    assert labelled["agreement"].select("kind", "n").rows() == [("pick", len(picks))]
    assert labelled["agreement"]["share"].item() >= 0.5
    others = pl.col("action").is_in(["Pick", "Pass"]).not_()
    assert labelled["actions"].filter(others)["n"].sum() == 0 < detected["actions"].filter(others)["n"].sum()
    assert set(tables_of(*build_sections(analysis, [space.section]))["space_conceded"]["what"]) == {
        "Picks: ice"
    }


def test_the_report_credits_the_offense_debits_the_defense_and_lists_the_plays(analysed_game):
    analysis = Analysis(analysed_game)
    tables = tables_of(*build_sections(analysis, [space.section]))
    teams = dict(analysis.sides.select("team_id", "abbreviation").iter_rows())
    picks = analysis.with_defense(analysis.table("actions")).filter(kind="pick").drop_nulls("space_change")
    best = picks.sort("space_change").row(-1, named=True)
    created = tables["space_created"].row(
        by_predicate=(pl.col("what") == "Picks") & (pl.col("team") == teams[best["team_id"]]), named=True
    )
    own = picks.filter(team_id=best["team_id"])
    assert (created["count"], created["total"]) == pytest.approx((len(own), own["space_change"].sum()))
    assert analysis.player_names[best["screener_id"]] in created["plays"][0]
    conceded = tables["space_conceded"].filter(
        what=f"Picks: {best['coverage']}", team=teams[best["defense_id"]]
    )
    assert conceded["count"].item() == len(own.filter(coverage=best["coverage"]))
