"""The check that frames are basketball, as they come.

Frames pass untouched while they look right. Doubtful ones are held back until they turn out right after
all, or right in other units, or wrong: those are dropped, until the feed recovers.
"""

import hashlib

import msgspec
import numpy as np

from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.engine.matchup import Matchup
from weakside.feeds.basketball import findings
from weakside.feeds.basketball.conversion import Conversion, copy_of
from weakside.feeds.basketball.diagnosis import diagnose, fault_of, new_watch
from weakside.feeds.basketball.findings import MIXED, SWAPPED, Finding
from weakside.feeds.basketball.sides import Sides
from weakside.feeds.coordinates import Coordinates
from weakside.kernels import symptoms
from weakside.kernels.records import FRAME, Records
from weakside.kernels.symptoms import LIMIT, MOST_HELD, WATCH, watch_frames

REVIEW_SECONDS = 2.0  # of play, between tries at other readings
REVIEW_FRAMES = 100  # at least, under a fault: a feed that stays wrong must stay cheap
PATIENCE = 16.0  # s of play in which a reading may yet be found for these:
CURABLE = [symptoms.STEP, symptoms.PACE, symptoms.FLOOR, symptoms.LOW_BALL, symptoms.HIGH_BALL]
HEIGHT = [symptoms.LOW_BALL, symptoms.HIGH_BALL, symptoms.NO_HEIGHT]
FRAMES_GO_ON = (*HEIGHT, symptoms.SHOT_CLOCK, symptoms.NO_BALL, symptoms.CLOCK_STILL)  # with that unknown
VERSION = hashlib.sha256(repr((WATCH, FRAME, LIMIT)).encode()).hexdigest()[:16]


class Snapshot(msgspec.Struct):
    version: str
    watch: bytes
    conversion: Conversion
    held: list[tuple[bytes, list[Lineup]]]
    faults: dict[int, Finding]
    sides: Finding | None


class BasketballCheck:
    """Gives the same frames, faults and notes however its input is chunked."""

    def __init__(self, matchup: Matchup, conversion: Conversion | None = None) -> None:
        self.fault: Finding | None = None  # why frames are being dropped
        self.notes: tuple[Finding, ...] = ()  # what is being converted or left unknown
        self._conversion = conversion or Conversion.none(Coordinates(matchup.court, "ft", "centre", False))
        self._sides = Sides(matchup)
        self._sides_found: Finding | None = None
        self._watch = new_watch(matchup.court)
        self._held: list[Frames] = []  # as they came
        self._faults: dict[int, Finding] = {}  # by symptom
        self._take_stock()

    def feed(self, frames: Frames) -> list[Frames]:
        """The frames that are now known to be basketball, in feet and seconds."""
        passed: list[Frames] = []
        if not len(frames.records):
            return passed
        if not self._sides_found and self._sides.are_straight(frames):
            self._follow(frames, passed)
            return passed
        for run, finding in self._sides.runs(frames):
            if finding is not self._sides_found and any(map(any, lineups_in(run))):  # dead time tells nothing
                self._sides_found = finding
                self._take_stock()
            if finding is not MIXED:
                self._follow(run, passed)
        return passed

    def finish(self) -> list[Frames]:
        """What is still held, unless the feed ended on a fault or well on the way to one."""
        passed: list[Frames] = []
        if self._held and not self._faults:
            self._decide(passed, ended=True)
        return passed

    def _follow(self, frames: Frames, passed: list[Frames]) -> None:
        while True:
            records = self._conversion.apply(frames.records) if self._converts else frames.records
            count = watch_frames(self._watch, records, True)
            if count == len(records):
                return self._take(frames, passed)
            if count:
                self._take(frames[:count], passed)
            if self._watch["afresh"][0]:
                self._held = []
            self._held.append(frames[count : count + 1])
            self._decide(passed)
            if not len(frames := frames[count + 1 :]):
                return None

    def _take(self, frames: Frames, passed: list[Frames]) -> None:
        if self._holding:
            self._held.append(frames)
        else:
            passed.append(self._mended(frames) if self.notes else frames)

    def _mended(self, frames: Frames) -> Frames:
        records = self._conversion.apply(frames.records)
        return Frames(without(records, self.notes), frames.lineups)

    def _review(self, last_call: bool) -> None:
        """Convert what is held if one reading fits, or else give up on the symptoms at their limit.

        At the `last_call` no more frames can be waited for, and half the evidence must do.
        """
        watch = self._watch[0]
        doubt, suspect = watch["doubt"] / LIMIT, watch["suspect"].astype(bool)
        halfway = suspect & (doubt >= 0.5)
        if not (halfway | (doubt >= 1)).any() or (watch["play"] < watch["review"] and not last_call):
            return
        watch["review"] = watch["play"] + REVIEW_SECONDS
        if self._faults and watch["frames"] < watch["reviewed"] + REVIEW_FRAMES:
            return
        watch["reviewed"] = watch["frames"]
        records = copy_of(*(frames.records for frames in self._held))
        if (conversion := diagnose(records, self._conversion)) != self._conversion:
            self._conversion, self._watch, self._faults = conversion, new_watch(conversion.found.court), {}
            watch_frames(self._watch, conversion.apply(records), False)
            return
        hopeless = ((doubt >= 1) | (halfway & last_call)) & (watch["failing"] == 0)
        if watch["play"] - watch["held_since"] < PATIENCE and not last_call:
            hopeless[CURABLE] = False
        for symptom in np.flatnonzero(hopeless).tolist():
            watch["failing"][symptom], watch["suspect"][symptom] = True, False
            if symptom not in FRAMES_GO_ON:
                self._faults[symptom] = fault_of(symptom, records, conversion)

    def _decide(self, passed: list[Frames], ended: bool = False) -> None:
        """Pass or drop the held frames, unless there is reason to hold them longer."""
        last_call = ended or bool(self._watch["held"][0] > MOST_HELD)
        self._review(last_call)
        watch = self._watch[0]
        if last_call:
            watch["suspect"] = False
        recovered = self._faults and not watch["failing"][list(self._faults)].any()
        self._faults = {each: fault for each, fault in self._faults.items() if watch["failing"][each]}
        if recovered or (self._faults and last_call):
            self._held = []
        if not self._holding:
            watch["held_since"] = watch["play"]
        self._take_stock()
        if not self._holding:
            passed += map(self._mended, self._held) if self.notes else self._held
            self._held = []
        watch["held"] = max(sum(map(len, self._held)), self._holding)

    def _take_stock(self) -> None:
        watch, sides = self._watch[0], self._sides_found
        self._holding = bool(self._faults or watch["suspect"].any())
        self._converts = self._conversion != Conversion.none(self._conversion.declared)
        self.fault = self._faults[min(self._faults)] if self._faults else MIXED if sides is MIXED else None
        self.notes = (
            *self._conversion.notes(),
            *[SWAPPED] * (sides is SWAPPED),
            *[findings.NO_HEIGHT] * bool(watch["failing"][HEIGHT].any()),
            *[findings.NO_SHOT_CLOCK] * bool(watch["failing"][symptoms.SHOT_CLOCK]),
            *[findings.NO_CLOCK] * bool(watch["failing"][symptoms.CLOCK_STILL]),
            *[findings.SHORT_PERIODS] * bool(watch["short_periods"] and not self.fault),
            *[findings.NO_BALL] * bool(watch["failing"][symptoms.NO_BALL]),
        )

    def snapshot(self) -> bytes:
        held = [(frames.records.tobytes(), list(frames.lineups)) for frames in self._held]
        state = self._watch.tobytes(), self._conversion, held, self._faults, self._sides_found
        return msgspec.msgpack.encode(Snapshot(VERSION, *state))

    def restore(self, snapshot: bytes) -> bool:
        """Make a new check carry on from a snapshot. False if that is of other code or another court."""
        try:
            state = msgspec.msgpack.decode(snapshot, type=Snapshot)
        except msgspec.DecodeError:
            return False
        if state.version != VERSION or state.conversion.declared != self._conversion.declared:
            return False
        self._watch = np.frombuffer(bytearray(state.watch), WATCH)
        self._held = [Frames(np.frombuffer(bytearray(part), FRAME), lineups) for part, lineups in state.held]
        self._conversion, self._faults = state.conversion, state.faults
        self._sides_found = next((each for each in (SWAPPED, MIXED) if each == state.sides), None)
        self._take_stock()
        return True


def lineups_in(frames: Frames) -> list[Lineup]:
    return [frames.lineups[number] for number in np.unique(frames.records["lineup"])]


def without(records: Records, notes: tuple[Finding, ...]) -> Records:
    """The frames with the fields that `notes` call unusable made unknown."""
    if {findings.NO_HEIGHT, findings.NO_SHOT_CLOCK, findings.NO_CLOCK}.intersection(notes):
        records = copy_of(records)
    if findings.NO_HEIGHT in notes:
        records["ball"][:, 2] = np.nan
    if findings.NO_SHOT_CLOCK in notes:
        records["shot_clock"] = np.nan
    if findings.NO_CLOCK in notes:
        records["game_clock"] = np.nan
    return records


def warm_up() -> None:
    """Load the check's kernel, compiling it if this is the first start."""
    watch_frames(new_watch("nba"), unknown_frames(1), True)
