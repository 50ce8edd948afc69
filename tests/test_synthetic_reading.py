"""The engine, tuned on real tracking, against the synthetic game's truth."""

import numpy as np
import pytest

from weakside.engine import Engine
from weakside.engine.events import FreeThrow, Hole, Opportunity, Pass, Possession, Shot, Tick
from weakside.feeds.synthetic import synthetic_game


@pytest.fixture(scope="module", params=[("nba", 25), ("fiba", 20)], ids=str)
def read(request):
    court, rate = request.param
    made = synthetic_game(seconds=1000, court=court, rate=rate)
    engine = Engine(made.game.matchup)
    events = engine.feed(made.game.frames) + engine.finish()

    def ended(kind):
        return [each for each in events if isinstance(each, kind) and getattr(each, "phase", "end") == "end"]

    return made, ended


def share_seen(truths, events, *fields):
    def is_same(truth, event):
        alike = all(getattr(truth, field) == getattr(event, field) for field in fields)
        return alike and abs(truth.start_time - event.start_time) < 0.6

    return np.mean([any(is_same(truth, event) for event in events) for truth in truths])


def test_shots_and_free_throws_are_read(read):
    made, ended = read
    attempts = [shot for shot in made.truth.shots if shot.made or not shot.fouled]
    assert share_seen(attempts, ended(Shot), "player_id", "value", "made") > 0.9
    assert share_seen(ended(Shot), made.truth.shots) > 0.95
    assert share_seen(made.truth.free_throws, ended(FreeThrow), "player_id") > 0.9


def test_passes_are_read(read):
    made, ended = read
    live = [thrown for thrown in made.truth.passes if not thrown.inbound]
    assert share_seen(live, ended(Pass), "passer_id", "target_id", "completed") > 0.85


def test_each_tick_has_the_right_team_basket_and_handler(read):
    made, ended = read
    ticks, truth = ended(Tick), made.truth
    frames = np.searchsorted(made.game.frames.records["time"], [tick.time for tick in ticks])
    held = [
        (tick, truth.handlers[frame])
        for tick, frame in zip(ticks, frames, strict=True)
        if truth.handlers[frame]
    ]
    baskets = {(each.period, each.team_id): each.attack_direction for each in truth.possessions}
    assert np.mean([tick.handler_id == handler for tick, handler in held]) > 0.93
    assert all(tick.attack_direction == baskets[tick.period, tick.team_id] for tick in ticks)
    assert len(ended(Possession)) == pytest.approx(len(truth.possessions), abs=2)


def test_the_first_half_minute_already_has_something_to_show(read):
    _, ended = read
    assert ended(Tick)[0].time < 0.5
    assert ended(Hole)[0].start_time < 30


def test_opportunities_occur_and_some_are_missed(read):
    _, ended = read
    assert sum(each.missed for each in ended(Opportunity)) >= 3
