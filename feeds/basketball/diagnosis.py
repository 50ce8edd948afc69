"""Trying frames in other units, to find the one reading under which they are basketball."""

from typing import get_args

import numpy as np
from msgspec.structs import replace

from weakside.engine.frames import unknown_frames
from weakside.engine.matchup import CourtName
from weakside.feeds.basketball import findings
from weakside.feeds.basketball.conversion import TIME_UNITS, Conversion, copy_of
from weakside.feeds.basketball.findings import Finding
from weakside.feeds.coordinates import Unit
from weakside.kernels import symptoms
from weakside.kernels.court import COURTS
from weakside.kernels.records import Records
from weakside.kernels.symptoms import WATCH, watch_frames

ENOUGH_TO_DOUBT = 1.5  # s of play
ENOUGH_TO_CONVERT = 6.0
FITS = 0.75  # the share of play that must be on the court and across it
FINE = ("in", "cm", "mm")
OFF_CENTRE = 5.0  # ft to one side that play may be, on average
CLEAR_LEAD = 2.0  # ft by which any other reading must be further off: half a court fits when turned, too
LOOSE, TIGHT = 11.0, 5.5  # ft inside the lines that players must reach
SPEEDS = (2.5, 11.0)  # ft/s, the players' mean: whole games have 5 to 7.5
MEDIAN_HEIGHTS = (2.2, 5.5)  # ft, of the ball: too narrow for both inches and centimetres to fit
USUAL_COUNTS = (1, 10, 20, 25, 30, 50, 60, 100, *TIME_UNITS)  # in a second
MAIN = 0.5  # the share of play in which a symptom shows if it is more than a glitch


def new_watch(court: CourtName) -> Records:
    watch = np.zeros(1, WATCH)
    for name in ("half_length", "half_width", "hoop_x"):
        watch[name] = getattr(COURTS[court], name)
    return watch


class Survey:
    """The symptoms of a run of frames, taken as a whole."""

    def __init__(self, records: Records, court: CourtName) -> None:
        watches = new_watch(court)
        watch_frames(watches, records, False)
        self.watch = watches[0]
        self.play = float(self.watch["play"])
        self.spread_out = self.watch["spread_out"] / max(self.play, ENOUGH_TO_DOUBT)
        self.speed = self.watch["run"] / self.watch["timed"] if self.watch["timed"] else np.nan

    def shows(self, *symptoms: int, share: float = MAIN, least: float = ENOUGH_TO_DOUBT) -> bool:
        seen, odd = self.watch["seen"], self.watch["odd"]
        return any(seen[each] >= least and odd[each] > share * seen[each] for each in symptoms)

    def reached_limit(self, symptom: int) -> bool:
        return bool(self.watch["peak"][symptom] >= symptoms.LIMIT[symptom])


def survey(records: Records, conversion: Conversion) -> Survey:
    return Survey(conversion.apply(records), conversion.found.court)


def diagnose(records: Records, conversion: Conversion, found: Survey | None = None) -> Conversion:
    """`conversion`, changed wherever it gives a symptom and exactly one other reading does not.

    `found` is its survey, if that has been made.
    """
    found = found or survey(records, conversion)
    if found.play < ENOUGH_TO_CONVERT:
        return conversion
    if found.shows(symptoms.FLOOR):
        fitting, turned = floors_that_fit(records, conversion)
        if fitting is None or turned:
            return conversion
        found = survey(records, conversion := fitting)
    if found.shows(symptoms.STEP, symptoms.PACE) or found.speed > SPEEDS[1]:
        found = survey(records, conversion := time_that_fits(records, conversion))
    if found.shows(symptoms.STEP, symptoms.PACE):
        return conversion
    if found.shows(symptoms.LOW_BALL, symptoms.HIGH_BALL, share=0.6, least=ENOUGH_TO_CONVERT):
        conversion = height_that_fits(records, conversion)
    return conversion


def floors_that_fit(records: Records, conversion: Conversion) -> tuple[Conversion | None, bool]:
    """The only unit and origin that put play on the court, and whether x and y must change places too."""
    declared, turned = conversion.declared, copy_of(records)
    zero, sign = declared.to_court(np.zeros((1, 3)))[0, :2], (-1 if declared.mirrored else 1)
    for places in (turned["xy"], turned["ball"][:, :2]):
        places[:] = (places - zero)[..., ::-1] * sign + zero
    origins = {declared._replace(origin=at).origin_name: at for at in ("centre", "corner", declared.origin)}
    # A scale may have been given the other way up.
    inverse = [] if isinstance(declared.unit, str) else [1 / declared.unit]
    candidates = [
        replace(conversion, found=declared._replace(unit=unit, origin=origin), height_unit=None)
        for unit in dict.fromkeys((declared.unit, *(inverse or get_args(Unit))))
        for origin in origins.values()
    ]
    trials = [
        (offset, candidate, frames is turned)
        for frames in (records, turned)
        for middle in [middle_of(frames)]
        for candidate in candidates
        if (offset := sideways_error(frames, middle, candidate)) < np.inf
    ]
    trials.sort(key=lambda trial: trial[0])
    offsets = [*(offset for offset, *_ in trials), np.inf, np.inf]
    return trials[0][1:] if offsets[0] < min(OFF_CENTRE, offsets[1] - CLEAR_LEAD) else (None, False)


def middle_of(records: Records) -> Records:
    """One frame whose first two players mark the box that holds most positions."""
    middle, xy = unknown_frames(1), records["xy"][:: len(records) // 200 + 1].reshape(-1, 2)
    if len(xy := xy[np.isfinite(xy).all(axis=1)]):
        middle["xy"][0, 0, :2] = np.quantile(xy, [0.1, 0.9], axis=0)
    return middle


def sideways_error(records: Records, middle: Records, conversion: Conversion) -> float:
    """How far to one side of the hoops the play is, in feet; infinite unless it fills the court."""
    court, (low, high) = COURTS[conversion.found.court], conversion.apply(middle)["xy"][0, 0, :2]
    if not (low[1] < 0 < high[1] and 4 < high[1] - low[1] < 4 * court.half_width):
        return np.inf  # which spares most surveys
    found = survey(records, conversion)
    # Pixels pass for inches or centimetres unless the lines are close to where they should be.
    slack, reach = LOOSE if conversion.found.unit not in FINE else TIGHT, found.watch["reach"]
    fills = max(reach[:2]) > court.half_length - slack and min(reach[2:]) > court.half_width - slack
    return abs(float(found.watch["sideways"])) / found.play if fills and found.spread_out > FITS else np.inf


def time_that_fits(records: Records, conversion: Conversion) -> Conversion:
    def fits(candidate: Conversion) -> bool:
        found = survey(records, candidate)
        return not found.shows(symptoms.STEP, symptoms.PACE) and SPEEDS[0] < found.speed < SPEEDS[1]

    by_clock = count_in_a_second(records)
    counts = [by_clock] if by_clock else [1.0, *TIME_UNITS]
    return next(filter(fits, (replace(conversion, per_second=count) for count in counts)), conversion)


def count_in_a_second(records: Records) -> float | None:
    """How far `time` goes in one second of the game clock, if that runs."""
    ticks = np.flatnonzero(np.abs(np.diff(records["game_clock"])) > 0) + 1
    waits, drops = np.diff(records["time"][ticks]), np.abs(np.diff(records["game_clock"][ticks]))
    if not (usable := (drops > 0) & (waits > 0)).any():
        return None
    paces = waits[usable] / drops[usable]
    running = np.abs(np.log(paces / np.quantile(paces, 0.5, method="lower"))) < 1  # not across a stoppage
    count = float(waits[usable][running].sum() / drops[usable][running].sum())
    return next(
        (float(usual) for usual in USUAL_COUNTS if abs(count / usual - 1) < 0.08), float(f"{count:.3g}")
    )


def height_that_fits(records: Records, conversion: Conversion) -> Conversion:
    ball = records["ball"]
    moving = np.isfinite(ball[1:, 2]) & (ball[1:, 0] != ball[:-1, 0])
    usual = np.median(ball[1:, 2][moving]) / conversion.declared.feet
    for unit in get_args(Unit):
        candidate = replace(conversion, height_unit=unit)
        if MEDIAN_HEIGHTS[0] < usual * candidate.heights.feet < MEDIAN_HEIGHTS[1]:
            return candidate
    return conversion


def fault_of(symptom: int, records: Records, conversion: Conversion) -> Finding:
    """What to tell of a symptom that no conversion cured in these frames."""
    if symptom == symptoms.STEP:
        return findings.odd_steps(records)
    if symptom == symptoms.COURT:
        return findings.wrong_court(conversion.found.court)
    if symptom != symptoms.FLOOR:
        return findings.FAULTS[symptom]
    fitting, turned = floors_that_fit(records, conversion)
    guess = "x runs across the court, where it must run along it" if turned else None
    if fitting and not turned:
        guess = "T" + fitting.looks_like()[1:]
    return findings.off_the_floor(records, conversion.declared, guess)
