"""The type of a play, from the touch that ended it and the actions before. Live and stored plays ask here."""

from collections.abc import Sequence
from typing import NamedTuple

from weakside.engine.events import Action, Touch
from weakside.engine.events.play import PlayType
from weakside.engine.events.space import Mismatch

PUTBACK_SECONDS = 3.0


class Origin(NamedTuple):
    play_type: PlayType
    action: Action | None = None


def end_of(touch: Touch) -> float:
    return round(touch.start_time + touch.duration, 3)


def mismatch_in(touch: Touch, actions: Sequence[Action]) -> Mismatch | None:
    return None


def origin_of(touch: Touch, touches: Sequence[Touch], actions: Sequence[Action], rebounded: bool) -> Origin:
    return Origin("other")
