"""The value of touches, passes and shots, by that of the possession at the ticks that they spanned."""

import math
from bisect import bisect
from operator import attrgetter

import msgspec

from weakside.engine.events import Pass, Shot, Touch
from weakside.engine.models.value import Outlook
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.court import COURTS
from weakside.kernels.records import NOBODY, PASS, SHOT, STOPPAGE, TICK, TICK_SECONDS, TOUCH
from weakside.kernels.value.record import FIRST_PASS, HOLD

ELAPSED = attrgetter("elapsed")
DIGITS = 3
LONGEST_TOUCH = 150  # ticks that are remembered


class EpvValuer:
    """Fills the `epv`s of plays, and `points_added`. A play is told a moment after it happens."""

    def __init__(self, setting: Setting) -> None:
        self._aftermath = setting.nets.value.manifest.aftermath
        self._hoop_x = COURTS[setting.matchup.court].hoop_x
        # The ticks of the touches that are still to be told, and the one before.
        self._past: list[Outlook] = []
        self._given_up: float | None = None  # the value after the pass or shot that has just been told
        self._received: float | None = None  # and after the pass that began the next touch to be told

    def follow(self, reading: Reading) -> None:
        if (kind := reading.kind) == TICK:
            self._past.append(reading.outlook)
            if len(self._past) > LONGEST_TOUCH:
                del self._past[0]
        elif kind in (PASS, SHOT):
            self._release(reading)
        elif kind == TOUCH:
            self._touch(reading)
        elif kind == STOPPAGE:
            self._past, self._received = [], None

    def _held(self, touch: int, until: float) -> list[Outlook]:
        """The ticks of a touch up to its release; or its first, if the release is dated before that."""
        ticks = [each for each in self._past if each.touch == touch and each.handler != NOBODY]
        return ticks[: max(bisect(ticks, until, key=ELAPSED), 1)]

    def _release(self, reading: Reading) -> None:
        elapsed, touch, handler = reading.elapsed, reading.touch, reading.handler
        event, options = reading.events[0], reading.options
        # The scene of the release itself serves only if no tick saw it coming.
        held = self._held(touch, elapsed)
        last: Outlook = held[-1] if held and held[-1].handler == handler else reading.outlook
        for option, epv in zip(options, last.by_slot(), strict=False):
            option.epv = epv
        if isinstance(event, Pass):
            caught = elapsed + event.duration + TICK_SECONDS
            # The passer's share ends, and the receiver's begins, with the ball's last tick in the air.
            before = [each.epv for each in self._past if each.touch <= touch and each.elapsed <= caught]
            self._given_up = before[-1] if before and event.completed else None
            return
        assert isinstance(event, Shot)
        distance = math.hypot(event.x - event.attack_direction * self._hoop_x, event.y)
        epv = self._aftermath.shot_value(reading.known_make, event.value, distance, event.start_clock)
        self._given_up = event.epv = options[handler].epv = round(epv, DIGITS)
        event.epv_before = last.q[HOLD]
        reading.outlook = msgspec.structs.replace(last, q=[last.q[HOLD], event.epv, *last.q[FIRST_PASS:]])

    def _touch(self, reading: Reading) -> None:
        event, given_up = reading.events[0], self._given_up
        assert isinstance(event, Touch)
        touch, ended = reading.touch, reading.elapsed + event.duration
        over = bisect(self._past, ended, key=ELAPSED)
        # A tip is gone before any tick sees it.
        ticks = self._held(touch, ended) or self._past[:over][-1:]
        if ticks:
            event.epv_start = ticks[0].epv if self._received is None else self._received
            event.epv_end = ticks[-1].epv if given_up is None else given_up
            left = 0 if event.outcome == "turnover" else event.epv_end
            event.points_added = round(left - event.epv_start, DIGITS)
        self._received, self._given_up = given_up if event.outcome == "pass" else None, None
        del self._past[: max(over - 1, 0)]

    def snapshot(self) -> object:
        return self._past, self._given_up, self._received

    def restore(self, state: object) -> None:
        self._past, self._given_up, self._received = msgspec.convert(
            state, tuple[list[Outlook], float | None, float | None]
        )
