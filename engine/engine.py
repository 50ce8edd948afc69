"""One game's engine: frames in, events out."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from weakside.engine.batch import this_thread
from weakside.engine.errors import WeaksideError
from weakside.engine.events import End, Event
from weakside.engine.frames import Frames
from weakside.engine.matchup import Matchup, Player
from weakside.engine.measures import Share, nets_of
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanIds, known
from weakside.engine.tracker import Tracker, load_forest
from weakside.engine.valuation import VALUERS, Valuation
from weakside.kernels.batch.record import BATCH_SIZE

SNAPSHOT_FORMAT = 3  # raise it when state changes its meaning; a change of shape is noticed without


class Snapshot(State):
    version: str
    seq: int
    last_frame: tuple[float, int | None, float | None] | None
    ids: SpanIds
    tracker: Any
    valuation: Any


class Engine:
    """Causal and deterministic: a game gives the same events however its frames are chunked.

    `models` is `default`, `paper`, a folder or a loaded set. `threshold` defaults to the set's own.
    `players`, by id, describes whoever takes the floor without being on a roster.
    """

    def __init__(
        self,
        matchup: Matchup,
        models: str | ModelSet = "default",
        threshold: float | None = None,
        players: Mapping[str, Player] | None = None,
    ) -> None:
        self.matchup = matchup
        self.models = models if isinstance(models, ModelSet) else load_models(models)
        self.threshold = self.models.threshold if threshold is None else threshold
        if not 0 <= self.threshold < math.inf:
            raise WeaksideError(f"the threshold must be a number of points, not {threshold}")
        self.seq = 0
        self._last_frame: tuple[float, int | None, float | None] | None = None
        self._players = players
        self._tracker, self._valuation = self._new_parts()

    def _new_parts(self) -> tuple[Tracker, Valuation]:
        tracker = Tracker(self.matchup, load_forest(self.models.part("reading")), self._players)
        return tracker, Valuation(self.matchup, nets_of(self.models), self.threshold, tracker.players)

    @property
    def last_time(self) -> float | None:
        last = self._last()
        return None if last is None else last[0]

    def feed(self, frames: Frames) -> list[Event]:
        """The events that these frames cause. A frame that does not advance in time is skipped."""
        events: list[Event] = []
        position, end = 0, len(frames.records)
        while position < end:
            position, count = self._tracker.advance(frames, position)
            if count:
                _tell([self._take(0, count, events)])
        return events

    def finish(self) -> list[Event]:
        """Close whatever is open, and end the game."""
        events: list[Event] = []
        if count := self._tracker.end():
            _tell([self._take(0, count, events)])
        time, period, game_clock = self._last() or (0.0, None, None)
        self.seq += 1
        return [*events, End(seq=self.seq, time=time, period=period, game_clock=game_clock, possession=None)]

    def _last(self) -> tuple[float, int | None, float | None] | None:
        if (last := self._tracker.last_frame()) is None:
            return self._last_frame
        time, period, game_clock = last
        return time, period or None, known(game_clock)

    def _take(self, start: int, count: int, events: list[Event]) -> "Due":
        tracker, measures = self._tracker, self._valuation.measures
        measures.take(this_thread.batch, start, start + count, tracker.readings, tracker.scenes)
        return Due(measures, start, start + count, self, events)

    def _version(self) -> str:
        valuers = [valuer.__name__ for valuer in VALUERS]
        parts = SNAPSHOT_FORMAT, self._tracker.version, self.models.digest, self.threshold, valuers
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def snapshot(self) -> bytes:
        """The engine's whole state, as plain data."""
        parts = self._valuation.ids, self._tracker.snapshot(), self._valuation.snapshot()
        return msgspec.msgpack.encode(Snapshot(self._version(), self.seq, self._last_frame, *parts))

    def restore(self, snapshot: bytes) -> bool:
        """Make a new engine carry on from a snapshot.

        False, with the engine as it was, if the snapshot is damaged or of other code, models or threshold.
        """
        tracker, valuation = self._new_parts()
        try:
            state = msgspec.msgpack.decode(snapshot, type=Snapshot)
            if state.version != self._version():
                return False
            tracker.restore(state.tracker)
            valuation.restore(state.valuation)
        except (msgspec.DecodeError, ValueError, TypeError, LookupError):
            return False
        self.seq, self._last_frame = state.seq, state.last_frame
        valuation.ids.floor, valuation.ids.last = state.ids.floor, state.ids.last
        self._tracker, self._valuation = tracker, valuation
        return True

    def resume_after_cut(self, *, seq: int, possession: int, last_time: float | None) -> None:
        """Make a new engine carry on a game whose state is lost, numbering after what was stored."""
        self.seq = seq
        self._last_frame = None if last_time is None else (last_time, None, None)
        self._tracker.continue_from(possession)
        self._valuation.ids.floor = seq  # no id so far can exceed the number of events so far


class Due(Share, gc=False):
    """A game's share, and where its events go."""

    engine: Engine
    events: list[Event]


def _tell(shares: list[Due]) -> None:
    batch = this_thread.batch
    shares[0].engine._valuation.nets.answer(batch, shares)
    for share in shares:
        engine, events = share.engine, share.events
        for index in range(share.start, share.stop):
            for event in engine._valuation.tell(batch, index).events:
                event.seq = engine.seq = engine.seq + 1
                events.append(event)


def feed_together(games: Iterable[tuple[Engine, Frames]]) -> list[list[Event]]:
    """What `engine.feed(frames)` gives for each, for less: the nets run once for all."""
    told: list[list[Event]] = []
    shares: list[Due] = []
    filled = 0
    for engine, frames in games:
        events: list[Event] = []
        told.append(events)
        position, end = 0, len(frames.records)
        while position < end:
            position, count = engine._tracker.advance(frames, position)
            if not count:
                continue
            if shares and (filled + count > BATCH_SIZE or engine.models is not shares[0].engine.models):
                _tell(shares)
                shares, filled = [], 0
            shares.append(engine._take(filled, count, events))
            filled += count
    if shares:
        _tell(shares)
    return told
