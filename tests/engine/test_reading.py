"""The tracker against the synthetic game's truth, and against the scorer's log of a real one."""

import numpy as np
import pytest

from tests.support.engine_runs import of_type, run
from weakside.engine.events import FreeThrow, Pass, Possession, Shot, Tick, Touch
from weakside.engine.tracker import load_forest
from weakside.feeds import read_game, read_play_by_play
from weakside.feeds.game import Game
from weakside.feeds.synthetic import synthetic_game
from weakside.training.reading.accuracy import accuracy


@pytest.fixture(scope="module", params=["nba", "fiba"])
def played(request):
    made = synthetic_game(seed=3, seconds=900, court=request.param)
    return made, run(made.game.matchup, made.game.frames)


def found(truths, events, same, within=0.5):
    return [
        any(abs(event.start_time - truth.start_time) < within and same(truth, event) for event in events)
        for truth in truths
    ]


def test_possessions(played):
    made, events = played
    ended = [each for each in of_type(events, Possession) if each.phase == "end"]
    truths = made.truth.possessions[:-1]
    assert [(each.team_id, each.attack_direction) for each in ended[: len(truths)]] == [
        (truth.team_id, truth.attack_direction) for truth in truths
    ]
    assert np.mean([each.points == truth.points for each, truth in zip(ended, truths, strict=False)]) > 0.95
    assert [each.id for each in ended] == list(range(1, len(ended) + 1))


def test_field_goals_leave_out_fouled_misses_and_free_throws(played):
    made, events = played
    attempts = [shot for shot in made.truth.shots if shot.made or not shot.fouled]
    shots = of_type(events, Shot)
    same = lambda a, b: (a.player_id, a.made, a.value) == (b.player_id, b.made, b.value)  # noqa: E731
    assert len(attempts) < len(made.truth.shots)
    assert np.mean(found(attempts, shots, same)) > 0.94
    assert np.mean(found(shots, attempts, same)) > 0.94
    free_throws = [(each.player_id, each.made) for each in of_type(events, FreeThrow)]
    assert free_throws == [(each.player_id, each.made) for each in made.truth.free_throws] != []


def test_passes(played):
    made, events = played
    truths = [thrown for thrown in made.truth.passes if not thrown.inbound]
    passes = of_type(events, Pass)
    same = lambda a, b: (a.passer_id, a.completed) == (b.passer_id, b.completed)  # noqa: E731
    assert np.mean(found(truths, passes, same, within=0.8)) > 0.88
    assert np.mean(found(passes, truths, same, within=0.8)) > 0.93
    assert any(not thrown.completed for thrown in passes)


def test_the_handler(played):
    made, events = played
    frame_of = {time: index for index, time in enumerate(made.game.frames.records["time"].tolist())}
    pairs = [(tick.handler_id, made.truth.handlers[frame_of[tick.time]]) for tick in of_type(events, Tick)]
    assert np.mean([seen == true for seen, true in pairs if true]) > 0.94
    assert np.mean([seen == true for seen, true in pairs if seen and true]) > 0.985


def test_each_pass_and_shot_ends_a_touch(played):
    _, events = played
    touches = of_type(events, Touch)
    shooters = [touch.player_id for touch in touches if touch.outcome == "shot"]
    assert shooters == [shot.player_id for shot in of_type(events, Shot)]
    assert sum(touch.outcome == "pass" for touch in touches) >= sum(
        each.completed for each in of_type(events, Pass)
    )
    assert 0.5 < sum(touch.dribbles for touch in touches) / sum(touch.duration for touch in touches) < 2


def test_velocity_is_that_of_the_positions(synthetic):
    frames = synthetic.game.frames
    records = frames.records[:400]
    index = {time: frame for frame, time in enumerate(records["time"].tolist())}
    for tick in of_type(run(synthetic.game.matchup, frames[:400]), Tick)[5::7]:
        window = records[index[tick.time] - 12 : index[tick.time] + 1]
        player = next(each for each in tick.players if each.id == frames.lineups[window["lineup"][0]].home[0])
        _, slope, _ = np.polyfit(window["time"] - tick.time, window["xy"][:, 0, 0].astype(float), 2)
        assert (player.vx, player.vy) == pytest.approx(slope, abs=0.011)


def test_a_real_game_that_the_classifiers_were_not_trained_on(real_data):
    game = read_game(real_data / "games" / "0041400132.7z")
    log = read_play_by_play(real_data / "play_by_play", game.id)
    figures = accuracy([Game(game.id, game.matchup, game.frames, play_by_play=log)], load_forest())["25 Hz"]
    for name in ("shots_found", "shots_real"):
        assert figures[name]["value"] > 0.94
    for name in ("right_shooter", "right_result", "right_value"):
        assert figures[name]["value"] > 0.96
    assert figures["possession_error_per_team"]["value"] < 0.03
    assert figures["ticks_wrong"]["value"] < 0.005
