"""The shipped form of the pass and shot nets gives what the nets that were fitted give."""

import pytest
import torch

from weakside.kernels.features.record import FEATURES
from weakside.training.eav import default
from weakside.training.eav.nets import SignedNet
from weakside.training.eav.served import LONE_THREE, Served


@pytest.fixture
def rows():
    torch.manual_seed(0)
    rows = 3 * torch.randn(400, len(FEATURES))
    rows[:, FEATURES.index("is_handler")] = torch.arange(400) % 2
    rows[:, FEATURES.index("spot_value")] = 2 + torch.arange(400) // 2 % 2
    rows[:, FEATURES.index("skill")] /= 10
    return rows


def untrained(context, effects, limits, rows):
    net = SignedNet(context, effects, limits, rows / 2)  # so that many rows are beyond its range
    torch.nn.init.normal_(net.trend.linear.weight)
    return net


def test_a_pass(rows):
    net = untrained(default.PASS_CONTEXT, default.PASS_EFFECTS, default.PASS_LIMITS, rows)
    assert torch.allclose(Served(net)(rows), net(rows), atol=1e-3)


def test_a_shot_takes_its_own_net_and_a_three_has_a_ceiling(rows):
    release, catch = (
        untrained(context, default.SHOT_EFFECTS, default.SHOT_LIMITS, rows)
        for context in (default.RELEASE_CONTEXT, default.CATCH_CONTEXT)
    )
    is_handler, value, skill = (
        rows[:, [FEATURES.index(name)]] for name in ("is_handler", "spot_value", "skill")
    )
    own = torch.where(is_handler > 0, release(rows), catch(rows))
    expected = torch.where(value == 3, own.minimum(torch.tensor(LONE_THREE).logit() + skill), own)
    assert (expected < own).sum() > 10
    assert torch.allclose(Served(release, catch)(rows).sigmoid(), expected.sigmoid(), atol=1e-4)
