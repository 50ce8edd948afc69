"""Opportunities: options worth clearly more than playing on, and that players take in such a scene."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from weakside.engine.events import Pass, Shot, Tick
from weakside.engine.events.value import ActionValue, OpportunityOutcome
from weakside.engine.models.value import TAKEN_WITHIN, Outlook
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.base import Reading, Setting
from weakside.engine.valuers.openness import is_open, is_plainly_open
from weakside.engine.valuers.paper_opportunities import PaperOpportunities
from weakside.engine.valuers.windows import Sample, Window
from weakside.kernels.records import (
    CUT,
    DEAD_BALL,
    LOOSE_BALL,
    PASS,
    PASSED,
    SHOT,
    STOPPAGE,
    TICK_SECONDS,
    TOUCH,
    TURNOVER,
)
from weakside.kernels.value.record import HOLD


class Bar(NamedTuple):
    """What an option must clear. Once announced, it stays on until it has lost half of that gain."""

    gain: float  # points over playing on
    likely: float  # the odds that a player takes it

    def cleared_by(self, gain: float, likely: float) -> bool:
        """Half the odds will do for half as much gain again."""
        return (gain > self.gain and likely > self.likely) or (
            gain > 1.5 * self.gain and likely > self.likely / 2
        )


SHOT_BAR, PASS_BAR = Bar(0.25, 0.2), Bar(0.17, 0.2)  # chosen on validation games
SUREST = 0.6  # odds beyond which the gain is not scaled up further
SHORTEST = 0.4 - 0.05  # s, less the slack of a feed whose frames do not divide a tick: time to see it
AS_GOOD = 0.05  # points: play that comes this near has lost nothing
GOOD_LOOK = 1.15  # points: nor has play that goes on to a shot worth this much, taken or not
PLAYS_OUT = 3.0  # s after it has closed, in which the play can still make up for it
PLAIN_TICKS, TO_REACT = 2, 0.3  # ticks for which a miss was plain, and s before any release
HURRIED = 3.0  # s left on either clock, when a team takes whatever it has


class Opening(Window):
    """A window that waits to see what the play makes of it."""

    taken: bool = False
    bettered: bool = False  # the play went on to another opportunity, or to a good look
    plain: list[float] = []  # noqa: RUF012 (msgspec copies it). The ticks at which he was plainly open
    actual: float | None = None  # the EAV of the handler's choice
    best: float = 0.0  # the most that the play was worth once it had closed
    instead: float | None = None  # and the last

    def awaits(self, elapsed: float, seconds: float = PLAYS_OUT) -> bool:
        return self.closed is None or elapsed <= self.closed + seconds

    def see(self, option: ActionValue, tick: Tick, outlook: Outlook) -> None:
        self.samples.append(Sample.of(option, tick, outlook.elapsed))
        slot = [player.id for player in tick.players].index(self.player_id)
        if is_plainly_open(tick, slot, outlook.handler):
            self.plain.append(outlook.elapsed)

    def went_on(self, epv: float) -> None:
        self.best, self.instead = max(self.best, epv), epv


class Opportunities:
    """Follows readings in order. One option is on at a time, and a player has one opportunity at a time.

    `threshold` is the least EAV. The gain that is needed moves half as far as it does from the `usual` one.
    """

    def __init__(self, ids: SpanIds, threshold: float, usual: float) -> None:
        self._ids, self._threshold = ids, threshold
        self._shot_bar, self._pass_bar = (
            Bar(max(bar.gain + (threshold - usual) / 2, AS_GOOD), bar.likely) for bar in (SHOT_BAR, PASS_BAR)
        )
        self._openings: list[Opening] = []  # only the last can be open, or unannounced
        self._found = -1  # the touch that a pass opportunity led to, whose shot is that same opportunity

    def follow(self, reading: Reading) -> None:
        if (tick := reading.tick) is not None:
            # A defender whom the cameras lost has not left his man open.
            options = reading.options if reading.whole else ()
            if self._openings:
                self._go_on(reading, tick, options)
            if options and (not self._openings or self._openings[-1].closed is not None):
                self._look_for_one(reading, tick, options)
        elif self._openings and reading.kind in (PASS, SHOT):
            self._release(reading)
        elif self._openings and reading.kind in (TOUCH, STOPPAGE):
            self._settle(reading)

    def _look_for_one(self, reading: Reading, tick: Tick, options: Sequence[ActionValue]) -> None:
        on = []
        for slot, option in enumerate(options):
            if option.eav > self._threshold and self._clears(tick, reading.outlook, slot, option):
                on.append(option)
        if on and not hurried(tick):
            self._begin(reading, tick, on)

    def _go_on(self, reading: Reading, tick: Tick, options: Sequence[ActionValue]) -> None:
        outlook: Outlook = reading.outlook
        if self._openings[-1].closed is None:
            self._extend(self._openings[-1], reading, tick, options)
        for opening in self._openings:
            if options and opening.closed is not None and opening.awaits(outlook.elapsed):
                opening.went_on(outlook.epv)
                handler = options[outlook.handler]
                if handler.player_id != opening.player_id and (handler.epv or 0) > GOOD_LOOK:
                    opening.bettered |= is_open(tick, outlook.handler, outlook.handler)

    def _clears(
        self, tick: Tick, outlook: Outlook, slot: int, option: ActionValue, announced: bool = False
    ) -> bool:
        if option.eav <= self._threshold or option.epv is None:
            return False
        bar = self._shot_bar if slot == outlook.handler else self._pass_bar
        likely = outlook.likely[outlook.option(slot)]
        # Playing on is worth more while he may still take this option, so that part of its value is left out.
        gain = (option.epv - outlook.q[HOLD]) / (1 - min(likely, SUREST))
        if announced:
            return gain > bar.gain / 2
        return bar.cleared_by(gain, likely) and is_open(tick, slot, outlook.handler)

    def _begin(self, reading: Reading, tick: Tick, on: list[ActionValue]) -> None:
        outlook: Outlook = reading.outlook
        assert tick.handler_id is not None
        flagged = {opening.player_id for opening in self._openings}
        if outlook.touch == self._found:
            flagged.add(tick.handler_id)
        if fresh := [option for option in on if option.player_id not in flagged]:
            best = max(fresh, key=lambda option: option.epv or 0.0)
            opening = Opening(outlook.touch, tick.handler_id, best.player_id, reading.stamp, [])
            self._openings.append(opening)
            opening.see(best, tick, outlook)

    def _extend(self, opening: Opening, reading: Reading, tick: Tick, options: Sequence[ActionValue]) -> None:
        outlook: Outlook = reading.outlook
        same_touch = bool(options) and outlook.touch == opening.touch
        for slot, option in enumerate(options if same_touch else []):
            if option.player_id == opening.player_id and self._clears(
                tick, outlook, slot, option, opening.id is not None
            ):
                opening.see(option, tick, outlook)
                if opening.id is None and opening.seconds_until(outlook.elapsed) >= SHORTEST:
                    opening.announce(self._ids, reading, outlook.elapsed)
                    for earlier in self._openings[:-1]:
                        earlier.bettered |= earlier.awaits(opening.samples[0].elapsed)
                return
        opening.closed, opening.fell = outlook.elapsed, same_touch
        if opening.id is None:
            self._openings.pop()

    def _release(self, reading: Reading) -> None:
        event, elapsed, touch, options = reading.events[0], reading.elapsed, reading.touch, reading.options
        assert isinstance(event, Pass | Shot)
        chosen = event.target_id if isinstance(event, Pass) else event.player_id
        lost = isinstance(event, Pass) and not event.completed
        for opening in self._openings:
            if opening.touch > touch:
                continue
            if opening.touch == touch:
                opening.closed = elapsed if opening.closed is None else min(opening.closed, elapsed)
                eav = next((option.eav for option in options if option.player_id == chosen), None)
                opening.actual = None if lost else eav
                opening.plain = [seen for seen in opening.plain if seen <= elapsed - TO_REACT]
            if not opening.awaits(elapsed):
                continue
            found = chosen == opening.player_id and (opening.kind == "pass" or isinstance(event, Shot))
            if found and opening.awaits(elapsed, TAKEN_WITHIN):
                opening.taken = True
                self._found = touch + 1 if opening.id and isinstance(event, Pass) else self._found
            elif isinstance(event, Shot) and event.epv is not None:
                opening.went_on(event.epv)
                opening.bettered |= event.epv > GOOD_LOOK

    def _settle(self, reading: Reading) -> None:
        elapsed, touch, stopped = reading.elapsed, reading.touch, reading.kind == STOPPAGE
        ended = elapsed if stopped else elapsed + reading.duration
        cut_short = reading.outcome in (DEAD_BALL, CUT)
        last = stopped or reading.outcome != PASSED
        for opening in [each for each in self._openings if stopped or each.touch <= touch]:
            # The far side of a cut says nothing of how long the window lasted.
            seen = min(ended, opening.samples[-1].elapsed + TICK_SECONDS)
            opening.closed = seen if opening.closed is None else opening.closed
            if opening.id is None:
                self._openings.remove(opening)
            elif last or opening.taken or not opening.awaits(ended):
                self._openings.remove(opening)
                # A ball that is knocked loose as he goes up may be a blocked shot, and is no choice of his.
                stripped = (
                    opening.kind == "shot"
                    and opening.touch == touch
                    and reading.outcome in (LOOSE_BALL, TURNOVER)
                )
                outcome = outcome_of(opening, (cut_short or stripped) and opening.awaits(ended, TAKEN_WITHIN))
                opening.end(
                    self._ids,
                    reading,
                    opening.closed,
                    self._threshold,
                    outcome,
                    opening.actual,
                    opening.instead,
                )

    def snapshot(self) -> object:
        return self._openings, self._found

    def restore(self, state: object) -> None:
        self._openings, self._found = msgspec.convert(state, tuple[list[Opening], int])


def hurried(tick: Tick) -> bool:
    return any(clock is not None and clock < HURRIED for clock in (tick.game_clock, tick.shot_clock))


def outcome_of(opening: Opening, cut_short: bool) -> OpportunityOutcome:
    if opening.taken:
        return "taken"
    if cut_short or opening.instead is None or opening.epv is None:
        return "interrupted"
    if opening.bettered or opening.best > opening.epv - AS_GOOD:
        return "matched"
    return "missed" if len(opening.plain) >= PLAIN_TICKS else "unclear"


def opportunity_rule(setting: Setting) -> Opportunities | PaperOpportunities:
    """The paper's rule for its models, and that of their value for any others."""
    if (models := setting.nets.models).manifest.name == "paper":
        return PaperOpportunities(setting.ids, setting.threshold)
    return Opportunities(setting.ids, setting.threshold, models.threshold)
