"""The double-team detector, and the study that the report makes of it."""

import numpy as np
import pytest

from tests.support.engine_runs import of_type, run
from tests.support.scripted_events import analysis_of, possession, shot, span, tick, touch
from weakside.analysis.measures import doubling
from weakside.analysis.report import advice, double_teams, page
from weakside.analysis.tables.read import Analysis
from weakside.engine import Engine
from weakside.engine.events import DoubleTeam, Tick
from weakside.engine.events.advice import DoubleAdvice, Doubling
from weakside.engine.matchup import Matchup, Team
from weakside.engine.measures import nets_of
from weakside.engine.models.sets import load_models
from weakside.engine.tracker import Tracker
from weakside.engine.valuation import Valuation
from weakside.engine.valuers.advice import evidence
from weakside.engine.valuers.double_teams import DoubleTeams
from weakside.engine.warmup import standing_set

ANYONE = Matchup(Team("home"), Team("away"))
ARRIVES = 4.0


def visit(frames, side, slot, spot, seconds):
    """Walk a player to `spot` by ARRIVES, and send him back `seconds` later."""
    records = frames.records
    away = np.interp(
        records["time"],
        [1, ARRIVES - 0.4, ARRIVES, ARRIVES + seconds, ARRIVES + seconds + 0.4],
        [0, 0.6, 1, 1, 0.6],
    )
    records["xy"][:, side, slot] += away[:, None] * (spot - records["xy"][0, side, slot])
    return frames


def trap(seconds):
    """v guards the handler, a, at (−16, 0), and w leaves b to join him."""
    frames = standing_set(9)
    frames.records["xy"][:, 1, 0] = -19, -1
    return visit(frames, 1, 1, (-16.5, 5.5), seconds)


@pytest.mark.parametrize("every", [1, 3, 13])
def test_a_double_team_at_any_frame_rate(every):
    frames = trap(2.5)
    events = run(ANYONE, type(frames)(frames.records[::every].copy(), frames.lineups))
    start, end = of_type(events, DoubleTeam)
    assert (start.phase, start.duration, end.phase, end.id) == ("start", None, "end", start.id)
    assert (end.handler_id, end.defender_ids, end.open_player_id) == ("a", ["v", "w"], "b")
    assert (end.x, end.y, end.advised is None) == (-16, 0, False)
    assert end.start_time == pytest.approx(ARRIVES, abs=0.3)
    assert 0.999 < start.time - start.start_time < 1.25
    assert end.duration == pytest.approx(2.5, abs=0.5)
    assert {each.doubling.open_player_id for each in of_type(events, Tick) if each.doubling} == {"b"}


def test_double_teams_are_found_without_any_advice():
    tracker = Tracker(ANYONE)
    readings, scenes = tracker.read(trap(2.5))
    valuation = Valuation(ANYONE, nets_of(load_models()), 1.0, tracker.players, [DoubleTeams])
    _, end = of_type(
        [event for each, _ in valuation.replay(readings, scenes) for event in each.events], DoubleTeam
    )
    assert (end.open_player_id, end.advised) == ("b", None)


def test_a_defender_who_only_shows_is_not_a_double_team():
    events = run(ANYONE, trap(0.6))
    assert any(each.doubling for each in of_type(events, Tick))
    assert not of_type(events, DoubleTeam)


def test_a_defender_who_comes_with_his_man_is_not_doubling():
    events = run(ANYONE, visit(trap(2.5), 0, 1, (-14, 7), 2.5))
    assert not any(each.doubling for each in of_type(events, Tick))


def test_the_open_man_is_whoever_the_rotation_leaves():
    events = run(ANYONE, visit(trap(2.5), 1, 3, (-25, 15), 2.5))  # y leaves d to cover b
    assert of_type(events, DoubleTeam)[0].open_player_id == "d"


@pytest.mark.parametrize("stop", [110, 140])
def test_a_double_team_survives_a_restart_and_ends_with_the_game(stop):
    frames, first, second = trap(9), Engine(ANYONE), Engine(ANYONE)
    events = first.feed(frames[:stop])
    assert second.restore(first.snapshot())
    events += second.feed(frames[stop:]) + second.finish()
    assert events == run(ANYONE, frames)
    assert [event.phase for event in of_type(events, DoubleTeam)] == ["start", "end"]


def play(number, *, doubled_ticks, points, outcome, touch_seconds, ends_in):
    """A possession of two advised seconds, in which h0 is doubled for some ticks after the first."""
    start, here = 10.0 * number, {"possession": number}
    events = [possession(number, start, points=points, outcome=outcome)]
    for index in range(10):
        told = DoubleAdvice(-1.0, -0.9, "stay", "h2", False) if index % 5 == 0 else None
        doubled = Doubling("h1", -1.2) if 0 < index <= doubled_ticks else None
        events.append(tick(start + index / 5, double=told, doubling=doubled, **here))
    if doubled_ticks > 5:
        who = {"handler_id": "h0", "open_player_id": "h1", "defender_ids": ["a0", "a3"], "advised": False}
        events.append(span(DoubleTeam, start + 0.2, x=-30, y=0, duration=1.0, **who, **here))
    if outcome in ("made", "missed"):
        events.append(shot(start + 6, value=3, made=outcome == "made", **here))
    return [*events, touch(start, duration=touch_seconds, outcome=ends_in, **here)]


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    return analysis_of(
        tmp_path_factory.mktemp("doubles"),
        play(1, doubled_ticks=6, points=3, outcome="made", touch_seconds=1.5, ends_in="pass")
        + play(2, doubled_ticks=6, points=0, outcome="turnover", touch_seconds=5, ends_in="turnover")
        + play(3, doubled_ticks=2, points=0, outcome="missed", touch_seconds=1, ends_in="pass")
        + play(4, doubled_ticks=1, points=2, outcome="free_throws", touch_seconds=1, ends_in="pass")
        + play(5, doubled_ticks=6, points=0, outcome="cut", touch_seconds=1, ends_in="cut"),
    )


def test_the_study_of_a_scripted_game(scripted):
    seconds = doubling.advised_seconds(scripted)
    assert seconds["q"].to_list() == [-1.2, -1, -1.2, -1, -1.2, -1, -1, -1, -1.2, -1]
    possessions = doubling.half_court_possessions(scripted, seconds).sort("possession")
    assert possessions.select("doubled", "ending").rows() == [
        (True, "Three made"),
        (True, "Turnover"),
        (False, "Three missed"),
        (False, "Free throws"),
    ]
    doubles = doubling.double_teams(scripted, possessions).sort("possession")
    assert doubles["response"].to_list() == ["Passed", "Dribbled out"]
    assert doubling.by_handler(doubles, possessions).rows() == [("h0", 2, 1.5, 1.0, 0.5)]
    assert doubling.by_pair(doubles).rows() == [("A", "a0", "a3", 2, 1.5, 0.5, 0.5, 0.0)]
    (team,) = doubling.by_defense(possessions).to_dicts()
    assert (team["defense_id"], team["rate"], team["q"], team["q_best"]) == pytest.approx(
        ("A", 0.5, -1.075, -0.9)
    )


def test_the_report_marks_a_policy_that_did_not_pass(scripted):
    html = page.render(scripted, page.build_sections(scripted, [double_teams.section]))
    assert "Away a0 and Away a3" in html
    assert "They are not advice" in html


def test_the_report_gives_the_evidence_of_the_models_that_made_it(analysed_game):
    analysis = Analysis(analysed_game)
    html = page.render(analysis, page.build_sections(analysis, [advice.section]))
    assert all(test.claim in html for test in evidence())
    assert html.count("did not pass") == sum(not test.passed for test in evidence())
