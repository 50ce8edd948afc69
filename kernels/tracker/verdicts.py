"""What the classifiers, and the rules of the game, make of one arc."""

import math

from weakside.kernels.records import (
    NOBODY,
    ON_COURT,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.arc_features import describe_arc, describe_thrower
from weakside.kernels.tracker.arcs import RELEASE_HEIGHT, release_frame
from weakside.kernels.tracker.ends import side_attacking
from weakside.kernels.tracker.forest import log_odds, probability
from weakside.kernels.tracker.history import (
    newest,
    sample,
)
from weakside.kernels.tracker.state import IS_MADE, IS_SHOOTER, IS_SHOT, IS_THREE, NEVER

BUZZER_SECONDS = 1.5
NEAR_SHOT_SECONDS = 4.0  # for which the likeliest arc is remembered, whether or not it was called a shot
LOOK_AHEAD = 6.0  # times the ball's travel from the release to the peak
SWING_OF_NET = 1.3  # ft
CONTINUATION_SECONDS = 0.8  # a basket released this long after the clock stopped still counts


@routine
def find_thrower(
    state: Record, out: Record, forest: Records, arc: Record, release: Record, side: int, end: int
) -> tuple[int, int]:
    """The likeliest attacker's slot, and what a shot of his is worth."""
    thrower, value, best = NOBODY, 2, -math.inf
    for slot in range(ON_COURT):
        if release.player[side, slot] != NOBODY:
            features = describe_thrower(
                state, out, arc, release, side, end, release.player[side, slot]
            ).features
            odds = log_odds(forest, IS_SHOOTER, features) - 0.01 * min(release.reach[side, slot], 50.0)
            if odds > best:
                thrower, best = slot, odds
                value = 3 if log_odds(forest, IS_THREE, features) > 0 else 2
    return thrower, value


@routine
def end_aimed_at(state: Record, arc: Record) -> int:
    """Looking ahead along the flight, so that a heave from the backcourt finds the far hoop."""
    release, peak = sample(state, release_frame(state, arc)), sample(state, arc.peak)
    return 1 if peak.ball[0] + LOOK_AHEAD * (peak.ball[0] - release.ball[0]) > 0 else -1


@routine
def after_the_whistle(state: Record, arc: Record, release: Record) -> bool:
    """A miss during which the clock stopped was fouled, and so is no attempt; nor is a late throw."""
    row = newest(state)
    if row.clock_running or row.game_clock < BUZZER_SECONDS:
        return False
    if arc.went_in:
        return bool(release.elapsed - state.clock_moved > CONTINUATION_SECONDS)
    return bool(state.clock_moved < max(state.at_rim[0], state.at_rim[1], release.elapsed))


@routine
def judge_arc(state: Record, out: Record, forest: Records, index: int) -> None:
    arc = state.arcs[index]
    release, peak, end = (
        sample(state, release_frame(state, arc)),
        sample(state, arc.peak),
        end_aimed_at(state, arc),
    )
    side = side_attacking(state, end)
    arc.thrower, arc.value = find_thrower(state, out, forest, arc, release, side, end)
    features = describe_arc(state, out, index, release, side, end).features
    arc.shot_odds = probability(forest, IS_SHOT, features)
    arc.went_in = log_odds(forest, IS_MADE, features) > 0
    # Most tracking stops at a whistle, so the classifier takes a stopped clock for a basket.
    whistled = not newest(state).clock_running and state.clock_moved < arc.landing
    if whistled and state.fell_wide > SWING_OF_NET:
        arc.went_in = False
    if arc.shot_odds > state.near_shot_odds or release.elapsed - state.near_shot > NEAR_SHOT_SECONDS:
        state.near_shot, state.near_shot_odds = release.elapsed, arc.shot_odds
    if after_the_whistle(state, arc, release):
        arc.shot_odds = 0.0
    # Tracking ends at the buzzer, with the ball still on its way up.
    if arc.landing == NEVER and 0 < release.game_clock < BUZZER_SECONDS and peak.ball[2] > RELEASE_HEIGHT:
        arc.shot_odds, arc.went_in = 1.0, arc.went_in and peak.elapsed < newest(state).elapsed
