"""The type of a play, from the touch that ended it and the actions before. Live and stored plays ask here.

The types are those that Synergy charts, and the first rule that fits decides.
"""

from collections.abc import Sequence
from typing import NamedTuple

from weakside.engine.events import Action, Touch
from weakside.engine.events.play import PlayType
from weakside.engine.events.space import Mismatch

# Seconds, and feet from the rim.
PUTBACK_SECONDS, PUTBACK_WITHIN = 3.0, 12.0
BREAK_LASTS = 3.5  # from the ball's arrival: by then the defense is set
OUT_OF_RANGE = 32.0
PICK_LASTS = 4.5  # from the pick until the handler's play ends
PICK_AT_CATCH = 0.7  # a pick this soon after a handoff or a screen is part of it
HANDOFF_LASTS = 4.0
ROLL_LASTS = 3.0  # from the pick until its screener's catch
SCREEN_LASTS, OFF_SCREEN_HOLD = 2.0, 3.0  # from the screen until the catch, and from then on
CUT_WITHIN, CUT_HOLD = 11.0, 2.5
SIZED_UP = 3.2  # with the ball: after this he is no longer attacking a closeout
CREATES = 3.5  # from a teammate's action until the catch that it set up
EARLY = 0.5  # an action can be dated this long before its man has the ball


class Origin(NamedTuple):
    play_type: PlayType
    action: Action | None = None


def end_of(touch: Touch) -> float:
    return touch.start_time + touch.duration


def _latest(actions: Sequence[Action], kinds: tuple[str, ...], start: float, end: float) -> Action | None:
    found = [each for each in actions if each.kind in kinds and _since(each, start) <= 0 <= _since(each, end)]
    return max(found, key=lambda each: each.start_time, default=None)


def _since(action: Action, time: float) -> float:
    return round(time - action.start_time, 3)


def mismatch_in(touch: Touch, actions: Sequence[Action]) -> Mismatch | None:
    """The mismatch that he attacked in this touch, if any."""
    his = [each for each in actions if each.player_id == touch.player_id and each.mismatch]
    attack = _latest(his, ("drive", "isolation", "post_up"), touch.start_time - EARLY, end_of(touch))
    return attack.mismatch if attack else None


def origin_of(
    touch: Touch, touches: Sequence[Touch], actions: Sequence[Action], rebounded: bool = False
) -> Origin:
    """`touches` and `actions` are the possession's. `rebounded` says that the scorer gave him a rebound."""
    caught, ended = touch.start_time, end_of(touch)
    catch, release = touch.catch_distance or 0.0, touch.release_distance or 0.0
    last = next((each for each in reversed(touches) if each.start_time < caught), None)
    his = [each for each in actions if each.player_id == touch.player_id]

    off_a_miss = rebounded or (last is not None and last.outcome == "shot")
    if off_a_miss and touch.duration <= PUTBACK_SECONDS and catch <= PUTBACK_WITHIN:
        return Origin("putback")
    if push := _latest(actions, ("transition",), ended - BREAK_LASTS, ended):
        return Origin("transition", push)
    if release > OUT_OF_RANGE:
        return Origin("other")
    if post_up := _latest(his, ("post_up",), caught - EARLY, ended):
        return Origin("post_up", post_up)

    handoff = _latest(his, ("handoff",), caught - EARLY, ended)
    screen = _latest(his, ("off_ball_screen",), caught - SCREEN_LASTS, caught + EARLY)
    first = caught + PICK_AT_CATCH if handoff else caught - EARLY
    if pick := _latest(his, ("pick",), max(first, ended - PICK_LASTS), ended + EARLY):
        return Origin("pick_handler", pick)
    if handoff and touch.duration <= HANDOFF_LASTS:
        return Origin("handoff", handoff)
    set_by_him = [each for each in actions if each.screener_id == touch.player_id]
    if touch.duration <= SIZED_UP and (pick := _latest(set_by_him, ("pick",), caught - ROLL_LASTS, caught)):
        return Origin("pick_roller", pick)
    if touch.duration > SIZED_UP:
        return Origin(
            "isolation",
            _latest(his, ("isolation",), caught, ended) or _latest(his, ("drive",), caught, ended),
        )

    passers = [each for each in actions if last and each.player_id == last.player_id != touch.player_id]
    created = _latest(
        passers, ("pick", "handoff", "post_up", "isolation"), caught - CREATES, caught
    ) or _latest(passers, ("drive",), caught - CREATES, caught)
    if catch <= CUT_WITHIN:
        passed = last is not None and last.outcome == "pass"
        return (
            Origin("cut", created or screen or _latest(his, ("cut",), caught - EARLY, ended))
            if passed
            else Origin("other")
        )
    return Origin("off_screen", screen) if screen else Origin("spot_up", created)
