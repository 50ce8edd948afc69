"""The default rule for opportunities, on plays whose values are given by hand."""

import msgspec
import numpy as np
import pytest

from tests.support.engine_runs import of_type, run
from tests.support.staged_plays import NAMES, leave_out, stage, unvalued
from weakside.engine.events import Opportunity, Tick
from weakside.engine.events.value import ActionValue
from weakside.engine.models.value import Outlook
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.opportunities import Opportunities
from weakside.kernels.records import DEFENSE, OUTCOMES, PASS, READING, SCENE, SHOT, STOPPAGE, TICK, TOUCH

THRESHOLD, ORDINARY, PLAYING_ON = 1.0, 0.8, 1.0
SAGGING = {name: [(0, -40, y)] for name, y in zip("ABCDE", range(-4, 5, 2), strict=True)}


def told(
    open_men, touches, ending="shot", likely=0.6, shot=PLAYING_ON, defenders=5, shot_clock=20, paths=None
):
    """The events of a play. `touches` are (player, until): each passes on, and the last ends in `ending`.

    `open_men` gives players' (from, until, value): both the EAV and the `epv` of their option then.
    """
    starts = [0, *(until for _, until in touches)]
    ticks = stage(
        SAGGING | (paths or {}),
        holders=[(start, name) for start, (name, _) in zip(starts, touches, strict=False)],
        seconds=starts[-1] + 0.1,
    )
    ticks["shot_clock"] = shot_clock
    if defenders < 5:
        leave_out(ticks, DEFENSE, 4)
    rows = []
    for number, (name, until) in enumerate(touches, 1):
        held = ticks[(ticks["elapsed"] >= starts[number - 1]) & (ticks["elapsed"] <= until)].copy()
        held["touch"], held["handler"] = number, NAMES.index(name)
        how = ending if number == len(touches) else "pass"
        rows += [(scene, {"kind": TICK}) for scene in held[:-1]]
        if how == "pass":
            slot = NAMES.index(touches[number][0])
            rows.append((held[-1], {"kind": PASS, "success": True, "target": slot, "receiver": slot}))
        elif how == "shot":
            rows.append((held[-1], {"kind": SHOT, "value": 2}))
        rows.append(
            (held[0], {"kind": TOUCH, "outcome": OUTCOMES.index(how), "duration": until - starts[number - 1]})
        )
    rows.append((ticks[-1], {"kind": STOPPAGE, "outcome": OUTCOMES.index(ending)}))
    scenes, readings = np.array([scene for scene, _ in rows], SCENE), np.zeros(len(rows), READING)
    readings["game_clock"] = 600
    readings["time"] = np.maximum.accumulate(scenes["time"])
    for index, (_, fields) in enumerate(rows):
        for field, value in fields.items():
            readings[field][index] = value
    ids, events = SpanIds(), []
    state = Opportunities(ids, THRESHOLD, THRESHOLD).snapshot()
    for reading in unvalued(readings, scenes):
        now, touch, handler = reading.elapsed, reading.touch, reading.handler
        values = {name: value for name, (start, end, value) in open_men.items() if start <= now < end}
        reading.options = [
            ActionValue(name, 1, 0.5, 2, *[values.get(name, ORDINARY)] * 2) for name in NAMES[:5]
        ]
        reading.outlook = Outlook(now, touch, handler, PLAYING_ON, [PLAYING_ON], [], [likely] * 5)
        if reading.kind == SHOT:
            reading.events[0].epv = shot
        rule = Opportunities(ids, THRESHOLD, THRESHOLD)  # restarted at every reading
        rule.restore(msgspec.msgpack.decode(msgspec.msgpack.encode(state)))
        rule.follow(reading)
        state = rule.snapshot()
        events += of_type(reading.events, Opportunity)
    return events


def outcomes(*given, **keywords):
    ends = [event for event in told(*given, **keywords) if event.phase == "end"]
    return [(event.kind, event.player_id, event.outcome, event.cost) for event in ends]


def test_a_teammate_left_unfound_costs_what_the_play_was_then_short_of():
    start, end = told({"b": (1, 2, 1.4)}, [("a", 3)], shot=0.9)
    assert (start.phase, start.start_time, start.epv, start.cost) == ("start", 101, 1.4, None)
    assert (end.id, end.kind, end.handler_id, end.player_id) == (start.id, "pass", "a", "b")
    assert (end.outcome, end.missed, end.cost, end.duration) == ("missed", True, 0.5, 1)
    assert (end.mov, end.delta) == pytest.approx((5 * 0.4, 1.4 - ORDINARY))


@pytest.mark.parametrize(
    ("touches", "outcome", "cost"),
    [
        ([("a", 1.8), ("b", 5)], "taken", 0),
        ([("a", 3), ("b", 5)], "taken", 0),
        ([("a", 1.8), ("c", 2.6), ("b", 5)], "taken", 0),
        ([("a", 4), ("b", 5)], "missed", 0.4),
        ([("a", 1.8), ("c", 5)], "missed", 0.4),
    ],
)
def test_it_is_taken_if_the_ball_gets_there_even_a_moment_late(touches, outcome, cost):
    assert outcomes({"b": (1, 2, 1.4)}, touches) == [("pass", "b", outcome, cost)]


def test_it_is_not_missed_if_the_play_finds_something_as_good():
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 3)], shot=1.38) == [("pass", "b", "matched", 0)]
    both = outcomes({"b": (1, 2, 1.4), "c": (2, 3, 1.5)}, [("a", 6)])
    assert both == [("pass", "b", "matched", 0), ("pass", "c", "missed", 0.5)]


def test_a_good_shot_up_to_three_seconds_later_makes_up_for_it():
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 2), ("c", 4.8)], shot=1.2) == [("pass", "b", "matched", 0)]
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 2), ("c", 6)], shot=1.2) == [("pass", "b", "missed", 0.4)]


@pytest.mark.parametrize(
    "paths",
    [
        {"b": [(0, -24, 24), (3, -24, 4)]},
        {"B": [(0, -31, 17)]},
        {"b": [(0, -38, 23)]},
        {"A": [(0, -16, -2)], "C": [(0, -12, -2)]},
    ],
    ids=["on the move", "little room", "a long pass", "a trapped passer"],
)
def test_nobody_is_blamed_unless_it_was_plain(paths):
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 3)], paths=paths) == [("pass", "b", "unclear", 0)]


def test_a_shot_is_taken_by_shooting():
    assert outcomes({"a": (1, 2, 1.4)}, [("a", 2)]) == [("shot", "a", "taken", 0)]
    assert outcomes({"a": (1, 2, 1.4)}, [("a", 2), ("c", 6)]) == [("shot", "a", "missed", 0.4)]


def test_one_open_man_is_flagged_once():
    assert outcomes({"b": (1, 9, 1.4)}, [("a", 2), ("b", 3)]) == [("pass", "b", "taken", 0)]
    assert outcomes({"b": (1, 9, 1.4), "c": (1, 9, 1.35)}, [("a", 5)]) == [("pass", "b", "missed", 0.4)]


@pytest.mark.parametrize("ending", ["cut", "dead_ball"])
def test_a_whistle_or_a_cut_costs_nothing_unless_it_had_already_gone(ending):
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 3)], ending) == [("pass", "b", "interrupted", 0)]
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 5)], ending) == [("pass", "b", "missed", 0.4)]


def test_a_shooter_who_is_stripped_passed_nothing_up():
    assert outcomes({"a": (1, 2, 1.4)}, [("a", 2)], "loose_ball") == [("shot", "a", "interrupted", 0)]


def test_a_turnover_is_not_charged_to_the_miss_as_well():
    assert outcomes({"b": (1, 2, 1.4)}, [("a", 3)], "turnover") == [("pass", "b", "missed", 0.4)]


@pytest.mark.parametrize(
    ("open_man", "scene"),
    [
        ((1, 1.3, 1.4), {}),
        ((1, 2, 1.03), {}),
        ((1, 2, 1.4), {"likely": 0.05}),
        ((1, 2, 1.4), {"defenders": 4}),
        ((1, 2, 1.4), {"shot_clock": 1}),
        ((1, 2, 1.4), {"paths": {"B": [(0, -27, 17)]}}),
        ((1, 2, 1.4), {"paths": {"C": [(0, -18, 8)]}}),
    ],
    ids=[
        "too brief",
        "no better than playing on",
        "never thrown",
        "a defender unseen",
        "no time",
        "guarded",
        "a man in the lane",
    ],
)
def test_what_is_no_opportunity(open_man, scene):
    assert told({"b": open_man}, [("a", 3)], **scene) == []


def test_the_threshold_is_the_least_eav_of_an_opportunity(synthetic):
    counts = []
    for threshold in (0.9, 1.1, 1.4):
        events = run(synthetic.game.matchup, synthetic.game.frames, threshold=threshold)
        options = {(each.player_id, each.eav) for tick in of_type(events, Tick) for each in tick.eav}
        found = of_type(events, Opportunity)
        assert all(each.peak_eav > threshold and (each.player_id, each.peak_eav) in options for each in found)
        counts.append(len(found))
    assert counts[0] > counts[1] > counts[2]
