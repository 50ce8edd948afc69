"""From games to a folder of advice: the decisions, the gates on them, NBNet's inputs, and the whole run."""

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch

from tests.support.engine_runs import of_type, run
from weakside.engine import WeaksideError
from weakside.engine.events import Pass, Shot, Tick
from weakside.engine.models.advice import HOLD, SHOOT, load_advice
from weakside.engine.models.advice_inputs import TEAMMATES
from weakside.engine.models.sets import load_models
from weakside.engine.tracker import load_forest
from weakside.engine.valuers.advice import evidence
from weakside.feeds.synthetic import synthetic_game
from weakside.kernels.records import SHOT, TICK
from weakside.training.advice import nbnet
from weakside.training.advice.plays import FIRST_PASS, Plays
from weakside.training.advice.shooting import sanity
from weakside.training.advice.train import train
from weakside.training.advice.transitions import END
from weakside.training.corpus import Corpus, Stored, save, tracked
from weakside.training.split import split_of


@pytest.fixture(scope="module")
def plays(synthetic):
    return Plays(tracked(synthetic.game, 25, load_forest()), load_models())


@pytest.fixture(scope="module")
def events(synthetic):
    return run(synthetic.game.matchup, synthetic.game.frames)


def test_what_is_trained_on_is_what_is_served(plays, events):
    nets, scenes = load_advice(load_models().part("advice")), plays.game.scenes
    ticks = {tick.time: tick for tick in of_type(events, Tick)}
    play, rows = plays.shooting()
    live = plays.game.readings["kind"][rows] == TICK
    served = [ticks[time].decision.q_shoot for time in scenes["time"][rows[live]]]
    np.testing.assert_allclose(nets.shooting(play.state[live])[0][:, SHOOT], served, atol=2e-3)
    play, rows = plays.doubling()
    served = [ticks[time].double.q_stay for time in scenes["time"][rows]]
    np.testing.assert_allclose(nets.doubling(play.state)[0][:, 0], served, atol=2e-3)
    assert len(served) > 50


def test_decisions_end_at_the_true_release_with_the_points_of_the_log(plays, events):
    play, rows = plays.shooting()
    scenes, results = plays.game.scenes[rows], plays.game.links.possessions
    released = plays.game.readings["kind"][rows] == SHOT
    assert set(scenes["time"][released]) <= {shot.start_time for shot in of_type(events, Shot)}
    assert released.sum() == (play.action[play.served] == SHOOT).sum() > 10
    assert (play.action[released] == SHOOT).all()
    assert play.outcome.tolist() == [results[number].points for number in scenes["possession"]]
    for episode in play.episodes():
        steps = scenes[episode[episode != END]]
        assert len(set(steps["possession"])) == 1
        assert (np.diff(steps["time"]) > 0).all()
        assert (play.action[episode[episode != END]][:-1][np.diff(steps["touch"]) == 0] == HOLD).all()


def test_a_pass_is_labelled_with_its_receiver(plays, events):
    play, rows = plays.shooting()
    passes = of_type(events, Pass)
    passed = np.flatnonzero(play.action >= FIRST_PASS)
    for scene, action in zip(plays.game.scenes[rows[passed]], play.action[passed], strict=True):
        thrown = next(each for each in passes if each.start_time >= scene["time"])
        slot = TEAMMATES[scene["handler"]][action - FIRST_PASS]
        assert plays.game.players[scene["player"][0, slot]].id == thrown.target_id
    assert len(passed) > 20


def sound_shots():
    random = np.random.default_rng(0)
    distance = random.choice([2.0, 7.0, 16.0, 24.0], 4000, p=[0.3, 0.15, 0.25, 0.3])
    made = random.random(4000) < np.interp(distance, [2, 7, 16, 24], [0.6, 0.41, 0.4, 0.35])
    return pl.DataFrame(
        {"distance": distance, "value": 2 + (distance > 23), "made": made, "made_tracked": made}
    )


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({}, "no sign of a fault"),
        ({"distance": pl.when(pl.int_range(4000) < 400).then(80.0).otherwise("distance")}, "beyond 30 ft"),
        ({"value": pl.lit(2)}, "share of threes"),
        ({"distance": 26 - pl.col("distance")}, "does not fall"),
        ({"made_tracked": pl.col("made").shift(1, fill_value=True)}, "disagree with the log"),
    ],
)
def test_the_gates_name_what_is_wrong_with_the_shots(fault, named):
    verdict = sanity(sound_shots().with_columns(**fault))
    assert verdict.passed == (not fault)
    assert named in verdict.claim


def test_nineteen_regions_tile_the_half_court():
    regions = nbnet.region_of(*np.mgrid[-46.5:0, -24.5:25])
    assert np.bincount(regions.ravel()).min() > 30
    assert regions.max() == 18


def test_nbnet_convolves_a_seventeen_channel_image_of_the_last_second(plays):
    _, readings = plays.doubling()
    rows = nbnet.rows_of(plays.game, readings[:20])
    net = nbnet.NBNet(rows, -1.0)
    image = net.court.repeat(20, 1, 1, 1).flatten(2).numpy()
    cells, shades = (dots.numpy() for dots in net.dots(torch.from_numpy(rows)))
    for (row, channel, lag), cell in np.ndenumerate(cells):
        image[row, 1 + channel, cell] = shades[row, channel, lag]
    image = torch.from_numpy(image).view(20, 17, 47, 50)
    torch.testing.assert_close(net.first_layer(torch.from_numpy(rows)), net.patches(image))
    for drawn, scene in zip(image, plays.game.scenes[readings], strict=False):
        now = np.floor(np.add([*scene["xy"].reshape(-1, 2), scene["ball"][:2]], [47, 25]))
        assert sorted((drawn[1:12] == 1).nonzero()[:, 1:].tolist()) == sorted(now.clip(0, [46, 49]).tolist())


def test_nbnet_values_a_double_by_the_region_that_it_leaves(plays):
    rows = torch.from_numpy(nbnet.rows_of(plays.game, plays.doubling()[1][:1]))
    rows[0, -4:] = torch.tensor([3, 18, 3, 0])
    net = nbnet.NBNet(rows.numpy(), -1.0)
    (q,) = net(rows).tolist()
    assert net.advantage.out_features == 20
    assert q[1] == q[3]
    assert len(set(q)) == 4


def corpus_of(folder, *splits):
    stored = []
    for seed, split in enumerate(splits):
        id = next(str(n) for n in range(100 * seed + 1, 1000) if split_of(str(n)) == split)
        game = replace(synthetic_game(seed, seconds=90).game, id=id)
        save(tracked(game, 25, load_forest()), folder / f"{id}.tracked")
        stored.append(Stored(id, 25, len(game.frames), folder / id))
    return Corpus(stored)


def test_advice_from_too_few_games_is_served_but_not_validated(synthetic, tmp_path):
    models = tmp_path / "models"
    shutil.copytree(load_models().folder, models / "default")
    train(corpus_of(tmp_path, "train", "validation", "test"), models / "advice", seed=0)
    assert [test.passed for test in evidence(str(models))] == [False] * 4
    ticks = of_type(run(synthetic.game.matchup, synthetic.game.frames[:500], models=str(models)), Tick)
    assert {tick.decision.validated for tick in ticks if tick.decision} == {False}


def test_advice_is_not_trained_with_no_game_to_test_it_on(tmp_path):
    with pytest.raises(WeaksideError, match="test split"):
        train(corpus_of(tmp_path, "train"), tmp_path / "advice", seed=0)
