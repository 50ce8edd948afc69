"""The advice's tests, the gates on its data, and NBNet's inputs."""

import numpy as np
import polars as pl
import pytest
import torch

from weakside.engine.tracker import load_forest
from weakside.training.advice import nbnet
from weakside.training.advice.shooting import sanity
from weakside.training.advice.trial import Gains, Verdict
from weakside.training.corpus import tracked
from weakside.training.value.moments import Observer


@pytest.fixture(scope="module")
def game(synthetic):
    return tracked(synthetic.game, 25, load_forest())


@pytest.fixture(scope="module")
def readings(game):
    return np.flatnonzero(Observer().moments(game.readings, game.scenes)["defends"])


@pytest.mark.parametrize(
    ("lows", "real", "passed"),
    [
        ((0.01, 0.01), 0.01, True),
        ((0.01, -0.01), 0.01, False),
        ((None, 0.01), 0.01, False),
        ((0.01, 0.01), -0.01, False),
    ],
)
def test_a_policy_passes_only_if_both_gains_are_clear_and_real_points_agree(lows, real, passed):
    luck_free = Gains(*({"value": 0.02, "low": low, "high": 0.03} for low in lows))
    assert Verdict(luck_free, Gains(*[{"value": real, "low": -0.1, "high": 0.1}] * 2)).passed == passed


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


def test_nbnet_convolves_a_seventeen_channel_image_of_the_last_second(game, readings):
    rows = nbnet.rows_of(game, readings[:20])
    net = nbnet.NBNet(rows, -1.0)
    image = net.court.repeat(20, 1, 1, 1).flatten(2).numpy()
    cells, shades = (dots.numpy() for dots in net.dots(torch.from_numpy(rows)))
    for (row, channel, lag), cell in np.ndenumerate(cells):
        image[row, 1 + channel, cell] = shades[row, channel, lag]
    image = torch.from_numpy(image).view(20, 17, 47, 50)
    torch.testing.assert_close(net.first_layer(torch.from_numpy(rows)), net.patches(image))
    for drawn, scene in zip(image, game.scenes[readings], strict=False):
        now = np.floor(np.add([*scene["xy"].reshape(-1, 2), scene["ball"][:2]], [47, 25]))
        assert sorted((drawn[1:12] == 1).nonzero()[:, 1:].tolist()) == sorted(now.clip(0, [46, 49]).tolist())


def test_nbnet_values_a_double_by_the_region_that_it_leaves(game, readings):
    rows = torch.from_numpy(nbnet.rows_of(game, readings[:1]))
    rows[0, -4:] = torch.tensor([3, 18, 3, 0])
    net = nbnet.NBNet(rows.numpy(), -1.0)
    (q,) = net(rows).tolist()
    assert net.advantage.out_features == 20
    assert q[1] == q[3]
    assert len(set(q)) == 4
