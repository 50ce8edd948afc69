"""What the tablet is sent to draw: the field, and which of its cells are holes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from tests.support.engine_runs import of_type
from tests.support.staged_plays import leave_out, stage, valued
from weakside.engine.events import Tick
from weakside.engine.field import tick_areas, tick_field
from weakside.engine.models.sets import load_models


def unpacked(scenes, court="nba"):
    """A scene's tick, its H, and the H and holes that `areas` gives when read as the manual says."""
    tick, models = of_type(valued(scenes[:1], court), Tick)[0], load_models("default")
    packed, cells = iter(tick_areas(tick, models, court)), []
    for byte in packed:
        cells += [byte] if byte else [0] * next(packed)
    in_hole, levels = np.divmod(np.reshape(cells, (-1, 50)), 128)
    return tick, tick_field(tick, models, court), levels / 80, in_hole


@given(st.integers(0, 10**6), st.sampled_from(["nba", "fiba"]), st.sampled_from([1, -1]))
def test_areas_hold_the_field_and_the_engines_own_holes(seed, court, direction):
    rng, scenes = np.random.default_rng(seed), stage()
    scenes["xy"][0] = rng.uniform((-50, -27), (-5, 27), (2, 5, 2)).round(2)
    scenes["velocity"][0] = rng.normal(0, 6, (2, 5, 2)).round(2)
    scenes["direction"] = direction
    tick, field, sent, in_hole = unpacked(scenes, court)

    assert np.abs(sent - np.minimum(field, 127 / 80))[field > 0.4].max(initial=0) < 0.0063
    assert not sent[field < 0.39].any()
    labels, count = ndimage.label(in_hole)
    masses = [(field[labels == hole] - 0.5).sum() for hole in range(1, count + 1)]
    assert sorted(masses) == pytest.approx(sorted(hole.mass for hole in tick.holes), abs=0.02)


def test_in_transition_there_is_open_floor_but_no_hole():
    scenes = stage({"C": [(0, -17, 3)]})
    assert unpacked(scenes)[3].any()
    scenes["half_court"] = False
    _, _, sent, in_hole = unpacked(scenes)
    assert (sent > 0.5).any() and not in_hole.any()


def test_with_a_defender_missing_nothing_is_drawn():
    scenes = stage()
    leave_out(scenes, 1, 2)
    _, field, sent, _ = unpacked(scenes)
    assert sent.shape == field.shape and not sent.any()
