"""One game's engine: frames in, events out."""

import hashlib
import math
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from weakside.engine.errors import WeaksideError
from weakside.engine.events import End, Event
from weakside.engine.frames import Frames
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.play_events import PlayEvents
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanIds, known
from weakside.engine.tracker import Tracker, load_forest
from weakside.engine.valuers.actions import Actions
from weakside.engine.valuers.advice import AdviceValuer
from weakside.engine.valuers.assignments import AssignmentValuer
from weakside.engine.valuers.base import Valuer
from weakside.engine.valuers.double_teams import DoubleTeams
from weakside.engine.valuers.eav import EavValuer
from weakside.engine.valuers.epv import EpvValuer
from weakside.engine.valuers.hole_ranks import HoleRanks
from weakside.engine.valuers.opportunities import OpportunityValuer
from weakside.engine.valuers.plays import Plays
from weakside.engine.valuers.shooters import ShooterValuer
from weakside.engine.valuers.space import SpaceValuer
from weakside.engine.valuers.yields import Yields
from weakside.kernels.records import Records

# In this order, since each may use what those before it found.
VALUERS: tuple[Callable[[Matchup, ModelSet, float], Valuer], ...] = (
    ShooterValuer,
    EavValuer,
    SpaceValuer,
    AssignmentValuer,
    Actions,
    EpvValuer,
    HoleRanks,
    OpportunityValuer,
    AdviceValuer,
    DoubleTeams,
    Yields,
    Plays,
)
SNAPSHOT_FORMAT = 2  # raise it when state changes its meaning; a change of shape is noticed without
# Frames: enough to spread the nets' overhead, few enough to stay in the processor's cache.
LARGEST_BATCH = 4096


class Snapshot(State):
    version: str
    seq: int
    last_frame: tuple[float, int | None, float | None] | None
    ids: SpanIds
    tracker: Any
    valuers: list[Any]  # in the order of VALUERS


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
        self._tracker, self._plays, self._valuers = self._new_parts()

    def _new_parts(self) -> tuple[Tracker, PlayEvents, list[Valuer]]:
        tracker = Tracker(self.matchup, load_forest(self.models.part("reading")), self._players)
        valuers = [valuer(self.matchup, self.models, self.threshold) for valuer in VALUERS]
        return tracker, PlayEvents(self.matchup, tracker.players), valuers

    @property
    def last_time(self) -> float | None:
        last = self._last()
        return None if last is None else last[0]

    def feed(self, frames: Frames) -> list[Event]:
        """The events that these frames cause. A frame that does not advance in time is skipped."""
        if len(frames.records) > LARGEST_BATCH:
            starts = range(0, len(frames), LARGEST_BATCH)
            return [event for start in starts for event in self.feed(frames[start : start + LARGEST_BATCH])]
        readings, scenes = self._tracker.read(frames)
        return self._value(readings, scenes) if len(readings) else []

    def finish(self) -> list[Event]:
        """Close whatever is open, and end the game."""
        events = self._value(*self._tracker.finish())
        time, period, game_clock = self._last() or (0.0, None, None)
        self.seq += 1
        return [*events, End(seq=self.seq, time=time, period=period, game_clock=game_clock, possession=None)]

    def _last(self) -> tuple[float, int | None, float | None] | None:
        if (last := self._tracker.last_frame()) is None:
            return self._last_frame
        time, period, game_clock = last
        return time, period or None, known(game_clock)

    def _value(self, readings: Records, scenes: Records) -> list[Event]:
        batch = self._plays.batch_of(readings, scenes)
        for valuer in self._valuers:
            valuer.value(batch)
        events = [event for caused in batch.events for event in caused]
        for event in events:
            self.seq += 1
            event.seq = self.seq
        return events

    def _version(self) -> str:
        valuers = [type(valuer).__name__ for valuer in self._valuers]
        parts = SNAPSHOT_FORMAT, self._tracker.version, self.models.digest, self.threshold, valuers
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def snapshot(self) -> bytes:
        """The engine's whole state, as plain data."""
        valuers = [valuer.snapshot() for valuer in self._valuers]
        state = self._version(), self.seq, self._last_frame, self._plays.ids, self._tracker.snapshot()
        return msgspec.msgpack.encode(Snapshot(*state, valuers))

    def restore(self, snapshot: bytes) -> bool:
        """Make a new engine carry on from a snapshot.

        False, with the engine as it was, if the snapshot is damaged or of other code, models or threshold.
        """
        tracker, plays, valuers = self._new_parts()
        try:
            state = msgspec.msgpack.decode(snapshot, type=Snapshot)
            if state.version != self._version():
                return False
            tracker.restore(state.tracker)
            for valuer, remembered in zip(valuers, state.valuers, strict=True):
                valuer.restore(remembered)
        except (msgspec.DecodeError, ValueError, TypeError, LookupError):
            return False
        self.seq, self._last_frame, plays.ids = state.seq, state.last_frame, state.ids
        self._tracker, self._plays, self._valuers = tracker, plays, valuers
        return True

    def resume_after_cut(self, *, seq: int, possession: int, last_time: float | None) -> None:
        """Make a new engine carry on a game whose state is lost, numbering after what was stored."""
        self.seq = seq
        self._last_frame = None if last_time is None else (last_time, None, None)
        self._tracker.continue_from(possession)
        self._plays.ids = SpanIds(floor=seq)  # no id so far can exceed the number of events so far
