"""Why the ball changed hands: a turnover, a defensive rebound, or nothing that was seen."""

from weakside.kernels.records import (
    BAD_PASS,
    CUT,
    FUMBLE,
    MISSED,
    NOBODY,
    ON_COURT,
    SHOT_CLOCK_VIOLATION,
    TURNED_OVER,
    TURNOVER,
    UNKNOWN,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.contact import pick
from weakside.kernels.tracker.examples import add, keep
from weakside.kernels.tracker.forest import probability
from weakside.kernels.tracker.history import newest
from weakside.kernels.tracker.loss_features import add_restart
from weakside.kernels.tracker.scenes import report
from weakside.kernels.tracker.state import IS_BAD_PASS, IS_FUMBLE, IS_REBOUNDED, IS_TURNOVER

LONGEST_SKIP = 2.0  # s of play that a cut may hide, if what ended the possession is to count as seen
# Probabilities at which 19 in 20 are right, by cross-validation on training and validation games.
SURE_TURNOVER = 0.8
SURE_LOSER = 0.82  # that it was a turnover, and his
SURE_KIND = 0.9
SURE_REBOUND = 0.5  # even odds must pass, or training would see no defensive rebound


@routine
def blame(state: Record, out: Record, forest: Records, odds: float) -> None:
    """Name who lost the ball and how, as far as that is clear. `odds` are those of a turnover."""
    loss = state.loss
    if loss.stopped and loss.expired:
        loss.kind = SHOT_CLOCK_VIOLATION  # the team's
        return
    for slot in range(ON_COURT):
        add(loss.players[slot], state.last_play_clock - newest(state).game_clock)
    slot = pick(out, forest, loss.players, SURE_LOSER / odds)
    if slot != NOBODY:
        example = loss.players[slot]
        loss.player = example.player
        if probability(forest, IS_BAD_PASS, example.features) > SURE_KIND:
            loss.kind = BAD_PASS
        elif probability(forest, IS_FUMBLE, example.features) > SURE_KIND:
            loss.kind = FUMBLE


@routine
def judge_loss(state: Record, out: Record, forest: Records) -> int:
    """The other team has the ball: TURNOVER, MISSED if it rebounded, or else CUT or UNKNOWN."""
    loss = state.loss
    if state.clock_skipped > LONGEST_SKIP:
        return CUT
    if not loss.seen:  # no live play is seen after a missed free throw until somebody has the ball
        return MISSED if state.miss.open and state.miss.free_throw else UNKNOWN
    example = loss.team
    example.time, example.game_clock = loss.scene.time, loss.scene.game_clock
    add_restart(state, example)
    keep(out, example)
    odds = 1.0 if loss.overran else probability(forest, IS_TURNOVER, example.features)
    lost = odds > SURE_TURNOVER
    if lost or out.keep_examples:
        blame(state, out, forest, odds)
    if lost:
        return TURNOVER
    rebounded = state.miss.open and probability(forest, IS_REBOUNDED, example.features) >= SURE_REBOUND
    return MISSED if rebounded else UNKNOWN


@routine
def report_turnover(state: Record, out: Record) -> None:
    reading = report(state, out, TURNED_OVER)
    out.scenes[out.count - 1] = state.loss.scene
    reading.player, reading.outcome = state.loss.player, state.loss.kind
