"""The EAV paper's definitions 3 and 4, with MOV and delta, on touches whose values are given by hand."""

import numpy as np
import pytest

from tests.support.engine_runs import of_type, run
from tests.support.staged_plays import NAMES, leave_out, stage, unvalued
from weakside.engine import Engine
from weakside.engine.events import Opportunity, Tick
from weakside.engine.events.value import ActionValue
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.paper_opportunities import PaperOpportunities
from weakside.kernels.records import CUT, DEFENSE, PASS, READING, SHOT, STOPPAGE, TICK

THRESHOLD, ORDINARY = 1.25, 0.8


def touch(values, ending, at=3.0, step=0.2, defenders=5):
    """The opportunities' events while `a` has the ball, until he shoots or passes to the player `ending`.

    `values` gives players' (from, until, EAV). An `ending` in capitals is a pass that fails.
    """
    scenes = stage(seconds=at + step / 2, step=step)
    if defenders < 5:
        leave_out(scenes, DEFENSE, 4)
    readings = np.zeros(len(scenes), READING)
    readings["kind"], readings["time"] = TICK, scenes["time"]
    if ending == "cut":
        readings["kind"][-1], readings["outcome"][-1] = STOPPAGE, CUT
    else:
        readings["kind"][-1], readings["success"][-1] = SHOT if ending == "a" else PASS, ending.islower()
        readings["target"][-1] = readings["receiver"][-1] = NAMES.index(ending.lower())
    opportunities, events = PaperOpportunities(SpanIds(), THRESHOLD), []
    for reading in unvalued(readings, scenes):
        eav = {name: value for name, (start, end, value) in values.items() if start <= reading.elapsed < end}
        reading.options = [ActionValue(name, 1, 0.5, 2, eav.get(name, ORDINARY)) for name in NAMES[:5]]
        opportunities.follow(reading)
        events += of_type(reading.events, Opportunity)
    return events


def ended(*given, **keywords):
    return [event for event in touch(*given, **keywords) if event.phase == "end"]


def test_a_teammate_left_unfound():
    start, end = touch({"b": (0.4, 2.0, 1.5)}, "c")
    assert (start.phase, start.start_time, start.time) == ("start", 100.4, 101.4)
    assert (end.id, end.kind, end.handler_id, end.player_id, end.time) == (start.id, "pass", "a", "b", 103)
    assert (end.missed, end.duration, end.peak_eav) == (True, 1.6, 1.5)
    assert (end.mov, end.delta) == pytest.approx((8 * 0.25, 1.5 - ORDINARY))


@pytest.mark.parametrize("step", [0.1, 0.2, 0.5])
def test_mov_and_the_second_are_in_elapsed_time(step):
    [opportunity] = ended({"b": (1, 2, 1.45)}, "c", step=step)
    assert (opportunity.duration, opportunity.mov) == pytest.approx((1, 5 * 0.2))


@pytest.mark.parametrize("values", [(1, 1.8, 2.0), (2.2, 9, 2.0), (0, 9, THRESHOLD)])
def test_less_than_a_second_over_the_threshold_is_nothing(values):
    assert touch({"b": values}, "b") == []


@pytest.mark.parametrize(
    ("player", "until", "ending", "missed"),
    [
        ("b", 9, "b", False),
        ("b", 2.4, "b", True),
        ("b", 9, "a", True),
        ("a", 9, "a", False),
        ("a", 9, "b", True),
    ],
)
def test_it_is_taken_only_by_the_right_decision_in_time(player, until, ending, missed):
    [opportunity] = ended({player: (1, until, 1.5)}, ending)
    assert (opportunity.kind, opportunity.missed) == ("shot" if player == "a" else "pass", missed)
    assert opportunity.delta == pytest.approx(1.5 - ORDINARY if missed else 0)


def test_only_the_best_teammate_has_one_but_the_handler_keeps_his():
    found = ended({"a": (0, 9, 1.3), "b": (0, 9, 1.4), "c": (0, 9, 1.6)}, "d")
    assert sorted(opportunity.player_id for opportunity in found) == ["a", "c"]
    assert [each.kind for each in ended({"a": (0, 9, 1.7), "b": (0, 9, 1.4)}, "d")] == ["shot"]


@pytest.mark.parametrize(("ending", "missed"), [("B", False), ("C", True), ("cut", False)])
def test_delta_is_unknown_after_a_turnover_or_a_cut(ending, missed):
    [opportunity] = ended({"b": (1, 9, 1.5)}, ending)
    assert (opportunity.delta, opportunity.missed) == (None, missed)


def test_a_defender_whom_the_cameras_lost_leaves_nobody_open():
    assert touch({"b": (0, 9, 1.5)}, "c", defenders=4) == []


def test_the_engine_finds_them_in_its_own_ticks_at_any_threshold(synthetic):
    game = synthetic.game
    events = Engine(game.matchup, "paper", threshold=0.9).feed(game.frames)
    options = {(each.player_id, each.eav) for tick in of_type(events, Tick) for each in tick.eav}
    found = of_type(events, Opportunity)
    assert all(each.peak_eav > 0.9 and (each.player_id, each.peak_eav) in options for each in found)
    assert len(found) > len(of_type(run(game.matchup, game.frames, models="paper"), Opportunity))
    ended = [each for each in found if each.phase == "end"]
    assert all(each.duration >= 0.999 and (each.cost == 0 or each.missed) for each in ended)
    assert any(each.cost for each in ended)
