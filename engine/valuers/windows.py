"""What both rules for opportunities share: a stretch of ticks in which an option is on, and its events."""

from typing import Literal

from weakside.engine.events import Opportunity, Tick
from weakside.engine.events.value import ActionValue, OpportunityOutcome
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanIds, SpanStamp, Stamp, closed, opened
from weakside.engine.valuers.base import Reading
from weakside.kernels.records import TICK_SECONDS


class Sample(State, array_like=True):
    elapsed: float
    eav: float
    epv: float | None
    x: float
    y: float

    @classmethod
    def of(cls, option: ActionValue, tick: Tick, elapsed: float) -> "Sample":
        player = next(player for player in tick.players if player.id == option.player_id)
        return cls(elapsed, option.eav, option.epv, player.x, player.y)


class Window(State):
    """A stretch of one touch in which a player's option is on. It may yet prove too short."""

    touch: int
    handler_id: str
    player_id: str
    began: Stamp
    samples: list[Sample]
    closed: float | None = None  # the first tick that was not part of it
    fell: bool = False  # whether his value closed it, and not the ball leaving the handler
    id: int | None = None  # given once its start has been announced
    announced: float = 0.0

    @property
    def kind(self) -> Literal["shot", "pass"]:
        return "shot" if self.player_id == self.handler_id else "pass"

    @property
    def epv(self) -> float | None:
        """Its mean, since the best of several noisy ticks would overstate it."""
        values = [sample.epv for sample in self.samples if sample.epv is not None]
        return round(sum(values) / len(values), 3) if values else None

    def seconds_until(self, elapsed: float) -> float:
        return elapsed - self.samples[0].elapsed

    def announce(self, ids: SpanIds, reading: Reading, elapsed: float) -> int:
        """Tell its start, unless that has been done, and return its id."""
        if self.id is None:
            self.id, self.announced = ids.next(Opportunity), elapsed
            reading.events.append(self._event(opened(self.id, self.began, reading.stamp)))
        return self.id

    def end(
        self,
        ids: SpanIds,
        reading: Reading,
        end: float,
        threshold: float,
        outcome: OpportunityOutcome,
        actual: float | None,
        instead: float | None,
    ) -> None:
        """Tell its end. `actual` is the EAV of his choice, and `instead` the value that followed."""
        id = self.announce(ids, reading, end)
        end = max(end, self.announced)  # a release can be dated a little before the tick that announced it
        self.samples = [sample for sample in self.samples if sample.elapsed <= end]
        until = [sample.elapsed for sample in self.samples[1:]] + [end]
        area = sum(
            (each.eav - threshold) * (to - each.elapsed) for each, to in zip(self.samples, until, strict=True)
        )
        event = self._event(closed(id, self.began, reading.stamp))
        event.duration = round(self.seconds_until(end), 3)
        event.outcome, event.missed = outcome, outcome == "missed"
        event.mov = round(area / TICK_SECONDS, 6)
        event.delta = None if actual is None else round(event.peak_eav - actual, 8)
        if not event.missed:
            event.cost = 0.0
        elif event.epv is not None and instead is not None:
            event.cost = round(max(event.epv - instead, 0.0), 3)
        reading.events.append(event)

    def _event(self, span: SpanStamp) -> Opportunity:
        peak = max(self.samples, key=lambda sample: sample.eav)
        return Opportunity(
            **span,
            kind=self.kind,
            handler_id=self.handler_id,
            player_id=self.player_id,
            x=peak.x,
            y=peak.y,
            peak_eav=peak.eav,
            epv=self.epv,
        )
