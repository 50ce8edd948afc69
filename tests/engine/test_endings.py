"""How possessions end: turnovers, rebounds, and endings that were not seen."""

import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tests.support.engine_runs import editable, of_type, run
from weakside.engine import Engine, WeaksideError
from weakside.engine.events import FreeThrow, Possession, Rebound, Shot, Touch, Turnover
from weakside.engine.frames import Frames
from weakside.engine.models.sets import SHIPPED
from weakside.engine.tracker import load_forest
from weakside.feeds import read_game, read_play_by_play
from weakside.feeds.synthetic import synthetic_game
from weakside.kernels.tracker.state import FEATURES_VERSION, MAX_FEATURES
from weakside.training.reading.accuracy import accuracy
from weakside.training.reading.labels import Recorder


@pytest.fixture(scope="module")
def made():
    return synthetic_game(seed=3, seconds=900)


@pytest.fixture(scope="module")
def events(made):
    return run(made.game.matchup, made.game.frames)


def endings(events):
    return {each.id: each for each in of_type(events, Possession) if each.phase == "end"}


def test_turnovers_and_rebounds_are_those_of_the_log(made):
    figures = accuracy([made.game], load_forest())["25 Hz"]
    assert figures["counts"]["turnovers_logged"] >= 5 and figures["counts"]["rebounds_logged"] >= 15
    for name in ("turnovers_real", "right_loser", "right_rebound_team"):
        assert figures[name]["value"] == 1, name
    for name in ("rebounds_found", "rebounds_real", "right_rebounder"):
        assert figures[name]["value"] > 0.85, name
    assert figures["turnovers_found"]["value"] > 0.7


def test_a_possession_or_a_touch_ends_in_a_turnover_only_where_one_is_told(events):
    told = {each.possession: each for each in of_type(events, Turnover)}
    assert told.keys() == {id for id, each in endings(events).items() if each.outcome == "turnover"}
    assert all(each.seq < endings(events)[id].seq for id, each in told.items())
    lost = [touch for touch in of_type(events, Touch) if touch.outcome == "turnover"]
    assert lost and all(touch.player_id == told[touch.possession].player_id for touch in lost)


def test_a_rebound_belongs_to_the_miss_and_goes_to_a_player_of_the_right_team(made, events):
    teams = {
        player.id: team.id
        for team in (made.game.matchup.home, made.game.matchup.away)
        for player in team.players
    }
    rebounds = of_type(events, Rebound)
    assert {each.offensive for each in rebounds} == {True, False}
    assert all(
        (teams[each.player_id] == each.team_id) == each.offensive for each in rebounds if each.player_id
    )
    misses = Counter(
        (each.possession, each.chance) for each in events if getattr(each, "made", None) is False
    )
    assert not Counter((each.possession, each.chance) for each in rebounds) - misses


def test_without_the_balls_height_no_ending_is_known(made, events):
    frames = editable(made.game.frames)
    frames.records["ball"][:, 2] = np.nan
    flat = run(made.game.matchup, frames)
    assert not of_type(flat, Turnover | Rebound | Shot)
    assert {each.outcome for each in endings(flat).values()} <= {"unknown", "cut", "period_end"}
    assert "turnover" not in {touch.outcome for touch in of_type(flat, Touch)}
    assert len(endings(flat)) == pytest.approx(len(endings(events)), rel=0.15)


@pytest.mark.parametrize("hidden", [slice(2, 3), slice(0, 3)], ids=["height", "ball"])
def test_a_shot_while_the_ball_is_hidden_is_no_turnover(made, events, hidden):
    frames = editable(made.game.frames)
    time = frames.records["time"]
    for shot in made.truth.shots:
        frames.records["ball"][(time > shot.start_time - 0.5) & (time < shot.start_time + 2.5), hidden] = (
            np.nan
        )
    seen = {round(each.start_time) for each in of_type(run(made.game.matchup, frames), Turnover)}
    assert seen and seen <= {round(each.start_time) for each in of_type(events, Turnover)}


@pytest.mark.parametrize("skipped", [3, 20])
@pytest.mark.parametrize("kind", [Turnover, Rebound])
def test_an_ending_that_a_cut_hides_is_cut(made, events, kind, skipped):
    """Each is of a live ball, so that the cut takes the game clock with it."""
    ended = endings(events)
    play = next(
        each
        for each in of_type(events, kind)
        if ended[each.possession].outcome in ("turnover", "missed")
        and not getattr(each, "offensive", False)
        and each.time - each.start_time < 3 < each.start_time - ended[each.possession].start_time
    )
    records, start = made.game.frames.records, play.start_time - 0.4
    kept = (records["time"] < start) | (abs(records["time"] - start - skipped - 10) < 10)
    later = run(made.game.matchup, Frames(records[kept], made.game.frames.lineups))
    assert endings(later)[play.possession].outcome == "cut"
    assert play.possession not in {each.possession for each in of_type(later, Turnover)}


def without_a_trip_to_the_line(made, events):
    """A possession that ended at the line, and frames that stop at its whistle and go on at the inbound."""
    records = made.game.frames.records
    last_throws = {each.possession: each for each in of_type(events, FreeThrow)}
    ended = endings(events)
    throw = next(each for id, each in last_throws.items() if each.made and ended[id].outcome == "free_throws")
    stopped = np.flatnonzero(
        (records["period"] == throw.period) & (records["game_clock"] == throw.start_clock)
    )
    kept = np.delete(records, stopped[1:-1])
    return throw.possession, Frames(kept, made.game.frames.lineups), records["time"][stopped[0]]


def test_a_whistle_and_then_an_inbound_from_under_the_basket_is_no_turnover(made, events):
    possession, frames, _ = without_a_trip_to_the_line(made, events)
    assert endings(run(made.game.matchup, frames))[possession].outcome == "unknown"


def test_play_that_runs_on_at_zero_on_the_shot_clock_to_a_whistle_is_the_teams_turnover(made, events):
    possession, frames, whistle = without_a_trip_to_the_line(made, events)
    to_go = whistle - frames.records["time"]
    last_seconds = (to_go >= 0) & (to_go < 5)
    frames.records["shot_clock"][last_seconds] = np.maximum(to_go[last_seconds] - 0.8, 0)
    told = [
        each for each in of_type(run(made.game.matchup, frames), Turnover) if each.possession == possession
    ]
    assert [(each.kind, each.player_id) for each in told] == [("shot_clock", None)]


def test_a_period_whose_tracking_stops_early_ends_in_a_cut(made, events):
    first = next(iter(endings(events).values()))
    records = made.game.frames.records
    kept = (records["time"] < first.start_time + 2) | (records["period"] == 2)
    assert (
        endings(run(made.game.matchup, Frames(records[kept], made.game.frames.lineups)))[1].outcome == "cut"
    )


def test_each_classifiers_input_has_one_length_that_fits(made):
    examples = Recorder(made.game.matchup).examples(made.game)
    lengths = set(examples[["model", "feature_count"]].tolist())
    assert len(lengths) == len({model for model, _ in lengths}) == 6
    assert max(length for _, length in lengths) <= MAX_FEATURES


def with_classifiers_of(version, folder):
    shutil.copytree(SHIPPED / "default", folder / "default")
    (folder / "reading").mkdir()
    np.savez(folder / "reading" / "forest.npz", nodes=load_forest()[:5], features_version=version)
    return str(folder)


def test_classifiers_of_the_released_version_give_way_to_the_shipped_ones(made, events, tmp_path, caplog):
    again = run(made.game.matchup, made.game.frames[:3000], models=with_classifiers_of(2, tmp_path))
    assert of_type(again, Shot)[:3] == of_type(events, Shot)[:3] != []
    assert "weakside train" in caplog.text


def test_classifiers_of_a_later_version_are_refused(made, tmp_path):
    with pytest.raises(WeaksideError, match="do not match this version"):
        Engine(made.game.matchup, with_classifiers_of(FEATURES_VERSION + 1, tmp_path))


def test_nobody_is_wrongly_blamed_in_a_real_game_that_was_not_trained_on(real_data):
    game = read_game(real_data / "games" / "0041400132.7z")
    game = replace(game, play_by_play=read_play_by_play(real_data / "play_by_play", game.id))
    figures = accuracy([game], load_forest())["25 Hz"]
    assert figures["rightly_blamed"]["value"] == 1
    assert figures["turnovers_real"]["value"] > 0.94
    assert figures["turnovers_found"]["value"] > 0.7
    assert figures["right_rebound_team"]["value"] > 0.96
    assert figures["right_rebounder"]["value"] > 0.88
