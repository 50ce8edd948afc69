"""The type of a play, from the touch that ended it and the actions before. Live and stored plays ask here.

The types are those that Synergy charts, and the first rule that fits decides.
"""

from collections.abc import Sequence
from typing import NamedTuple

from weakside.engine.events import Action, Touch
from weakside.engine.events.play import PlayType
from weakside.engine.events.space import Mismatch

# Seconds, and feet from the rim.
PUTBACK_SECONDS, PUTBACK_WITHIN = 4.0, 14.0
BREAK_LASTS = 4.2  # from the ball's arrival: by then the defense is set
PERIMETER, OUT_OF_RANGE = 20.0, 29.0
PICK_LASTS = 5.0  # from the pick until the handler's play ends
PICK_AT_CATCH = 2.0  # a pick this soon after a handoff is part of it
HANDOFF_LASTS = 4.5
ROLL_LASTS = 4.0  # from the pick until its screener's catch
SCREEN_LASTS, OFF_SCREEN_LASTS = 2.6, 4.5  # from the screen until the catch, and from then on
CURLS_TO = 10.0  # a screen that gets a man the ball nearer than this has made a cut
CUT_WITHIN, FACES_UP = 15.0, 1.8  # a man who holds the ball longer than this, so near, is playing in the post
SIZED_UP = 2.8  # with the ball: after this he is no longer attacking a closeout
WALKED_INTO = 1.2  # likewise, if he caught it out of range
CREATES = 3.5  # from a teammate's action until the catch that it set up
EARLY = 0.5  # an action can be dated this long before its man has the ball


class Origin(NamedTuple):
    play_type: PlayType | None  # None if the tracking began too late to show it
    action: Action | None = None


def end_of(touch: Touch) -> float:
    return touch.start_time + touch.duration


def _latest(actions: Sequence[Action], kinds: tuple[str, ...], start: float, end: float) -> Action | None:
    found = [each for each in actions if each.kind in kinds and _since(each, start) <= 0 <= _since(each, end)]
    return max(found, key=lambda each: each.start_time, default=None)


def _since(action: Action, time: float) -> float:
    return round(time - action.start_time, 3)


def mismatch_in(touch: Touch, actions: Sequence[Action]) -> Mismatch | None:
    """The mismatch that he attacked in this touch, if it was with the defender whom the touch names."""
    pair = touch.player_id, touch.defender_id
    his = [each for each in actions if (each.player_id, each.defender_id) == pair and each.mismatch]
    attack = _latest(his, ("drive", "isolation", "post_up"), touch.start_time - EARLY, end_of(touch))
    return attack.mismatch if attack else None


def origin_of(
    touch: Touch, touches: Sequence[Touch], actions: Sequence[Action], rebounded: bool = False
) -> Origin:
    """`touches` and `actions` are the possession's. `rebounded` says that the scorer gave him a rebound."""
    caught, ended = touch.start_time, end_of(touch)
    last = next((each for each in reversed(touches) if each.start_time < caught), None)
    off_a_miss = rebounded or (last is not None and last.outcome == "shot")
    if off_a_miss and touch.duration <= PUTBACK_SECONDS and (touch.catch_distance or 0) <= PUTBACK_WITHIN:
        return Origin("putback")
    if push := _latest(actions, ("transition",), ended - BREAK_LASTS, ended):
        return Origin("transition", push)
    if (touch.release_distance or 0) > OUT_OF_RANGE:
        return Origin("other")
    return _with_the_ball(touch, actions) or _from_the_catch(touch, last, actions)


def _screen_for(touch: Touch, actions: Sequence[Action]) -> Action | None:
    his = [each for each in actions if each.player_id == touch.player_id]
    return _latest(his, ("off_ball_screen",), touch.start_time - SCREEN_LASTS, touch.start_time + EARLY)


def _with_the_ball(touch: Touch, actions: Sequence[Action]) -> Origin | None:
    """A play that he made for himself, or with a screener's help."""
    caught, ended = touch.start_time, end_of(touch)
    his = [each for each in actions if each.player_id == touch.player_id]
    if post_up := _latest(his, ("post_up",), caught - EARLY, ended):
        return Origin("post_up", post_up)
    handoff = _latest(his, ("handoff",), caught - EARLY, ended)
    first = caught + PICK_AT_CATCH if handoff else caught - EARLY
    if pick := _latest(his, ("pick",), max(first, ended - PICK_LASTS), ended + EARLY):
        return Origin("pick_handler", pick)
    if handoff and touch.duration <= HANDOFF_LASTS:
        return Origin("handoff", handoff)
    if touch.duration <= OFF_SCREEN_LASTS and _screen_for(touch, actions):
        return None
    if touch.duration <= (WALKED_INTO if (touch.catch_distance or 0) > OUT_OF_RANGE else SIZED_UP):
        return None
    attack = _latest(his, ("isolation",), caught, ended) or _latest(his, ("drive",), caught, ended)
    if attack or touch.outcome == "shot" or (touch.release_distance or 0) < PERIMETER:
        return Origin("isolation", attack)
    return Origin("other")  # he lost the ball, or was fouled, while only holding it


def _from_the_catch(touch: Touch, last: Touch | None, actions: Sequence[Action]) -> Origin:
    """A play that was made before he had the ball."""
    caught, catch = touch.start_time, touch.catch_distance or 0
    his = [each for each in actions if each.player_id == touch.player_id]
    set_by_him = [each for each in actions if each.screener_id == touch.player_id]
    if pick := _latest(set_by_him, ("pick",), caught - ROLL_LASTS, caught):
        return Origin("pick_roller", pick)
    screen = _screen_for(touch, actions)
    if screen and catch > CURLS_TO:
        return Origin("off_screen", screen)
    if last is None or last.outcome == "cut":
        return Origin(None)
    if last.outcome not in ("pass", "dead_ball"):  # a dead ball is inbounded
        return Origin("other")
    passers = [each for each in actions if each.player_id == last.player_id != touch.player_id]
    created = _latest(passers, ("pick", "handoff", "post_up", "isolation"), caught - CREATES, caught)
    created = created or _latest(passers, ("drive",), caught - CREATES, caught)
    if catch > CUT_WITHIN:
        return Origin("spot_up", created)
    if touch.duration > FACES_UP:
        return Origin("post_up")
    return Origin("cut", created or screen or _latest(his, ("cut",), caught - EARLY, end_of(touch)))
