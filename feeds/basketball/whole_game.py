"""The basketball check for a recorded game, where all of the play can be weighed before any is valued."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from weakside.engine.frames import Frames, Lineup
from weakside.engine.matchup import CourtName
from weakside.feeds.basketball import findings
from weakside.feeds.basketball.check import BasketballCheck, without
from weakside.feeds.basketball.conversion import Conversion, copy_of
from weakside.feeds.basketball.diagnosis import (
    ENOUGH_TO_CONVERT,
    ENOUGH_TO_DOUBT,
    SPEEDS,
    Survey,
    diagnose,
    fault_of,
    survey,
)
from weakside.feeds.basketball.findings import MIXED, OTHER_COURT, Finding
from weakside.feeds.basketball.sides import Sides
from weakside.feeds.coordinates import Coordinates
from weakside.feeds.game import Game
from weakside.kernels import symptoms
from weakside.kernels.court import COURTS
from weakside.kernels.records import Records

NEARLY_ALL = 0.9  # of a clip that is too short to convert
MINUTE = 60.0  # s of play, in which fast breaks and dribbling out the clock even out
BOTH_ENDS_WITHIN = 300.0  # s of play
SHORT_OF_BASELINE = 7.0  # ft: in a minute at one end, somebody comes nearer than this
PERIODS, OVERTIME = {"nba": 720.0, "fiba": 600.0}, 300.0  # s
LOCAL = (symptoms.STEP, symptoms.CLOCK_UP, symptoms.FLOOR, symptoms.FAST, symptoms.FLIP, symptoms.ONE_END)


class NotBasketball(Exception):
    def __init__(self, fault: Finding) -> None:
        super().__init__(fault.message)
        self.fault = fault


def checked(game: Game, declared: Coordinates) -> Game:
    """The game in feet and seconds on its own court, with notes of what that took. Raises NotBasketball."""
    frames, notes = on_their_sides(game)
    records, conversion = frames.records, Conversion.none(declared)
    found = survey(records, conversion)
    if found.shows(symptoms.CLOCK_UP):
        records = counting_down(records, declared.court)
        notes.append(Finding("clock", "the game clock counts up, and was turned into the seconds left"))
        found = survey(records, conversion)
    if (conversion := diagnose(records, conversion, found)).notes():
        found = survey(records, conversion)
    by_periods = found.watch["short_periods"] and found.play >= MINUTE  # with no basket to gainsay them
    if by_periods or found.watch["doubt"][symptoms.COURT] >= symptoms.LIMIT[symptoms.COURT]:
        conversion = replace(conversion, found=conversion.found._replace(court=OTHER_COURT[declared.court]))
        notes.append(
            Finding(
                "court", f"{findings.wrong_court(declared.court).message}, so the game is read on that one"
            )
        )
        found = survey(records, conversion)
    if fault := fault_throughout(found, records, conversion):
        raise NotBasketball(fault)

    unknown = unusable(found)
    notes += [findings.NO_BALL] * bool(np.isnan(records["ball"][:, 0]).all())
    game = dataclasses.replace(
        game,
        matchup=replace(game.matchup, court=conversion.found.court),
        frames=Frames(without(conversion.apply(records), unknown), frames.lineups),
        notes=tuple(note.message for note in (*notes, *conversion.notes(), *unknown)),
    )
    return without_bad_stretches(game) if any(map(found.reached_limit, LOCAL)) else game


def on_their_sides(game: Game) -> tuple[Frames, list[Finding]]:
    runs = list(Sides(game.matchup).runs(game.frames))
    found = {finding for _, finding in runs if finding}
    if MIXED in found:
        raise NotBasketball(MIXED)
    return joined([run for run, _ in runs]), list(found)


def counting_down(records: Records, court: CourtName) -> Records:
    """A clock that counts up tells the time left only if the file shows how long its periods are."""
    clock, overtime = records["game_clock"], records["period"] > 4
    longest = np.nanmax(clock[~overtime], initial=0)
    length = max(PERIODS[court], PERIODS["nba"] * (longest > PERIODS["fiba"]))
    if not length - 3 < longest <= length:
        raise NotBasketball(findings.CLOCK_UP)
    records = copy_of(records)
    records["game_clock"] = np.round(np.where(overtime, OVERTIME, length) - clock, 6)
    return records


def fault_throughout(found: Survey, records: Records, conversion: Conversion) -> Finding | None:
    share = 0.5 if found.play >= ENOUGH_TO_CONVERT else NEARLY_ALL
    for symptom, shown in (
        (symptoms.FLOOR, found.shows(symptoms.FLOOR, share=share)),
        (symptoms.STEP, found.shows(symptoms.STEP, share=share, least=25)),
        (symptoms.PACE, found.shows(symptoms.PACE, share=share)),
        (symptoms.RIM, found.shows(symptoms.RIM, share=0.7, least=10)),
    ):
        if shown:
            return fault_of(symptom, records, conversion)
    if found.play < ENOUGH_TO_DOUBT and found.watch["frames"] > 25 + 10 * found.watch["frames_on_floor"]:
        return findings.off_the_floor(records, conversion.declared, None)  # no play, and no court either
    long_enough = found.watch["timed"] >= MINUTE
    if found.speed > (SPEEDS[1] if long_enough else 2 * SPEEDS[1]):
        return findings.FAST
    if (0 < found.speed < SPEEDS[0]) if long_enough else found.reached_limit(symptoms.SLOW):
        return findings.SLOW
    at_end = found.watch["at_end"]
    if at_end.sum() > BOTH_ENDS_WITHIN and at_end.min() < 0.02 * at_end.sum():
        return findings.ONE_END
    reach = COURTS[conversion.found.court].half_length - SHORT_OF_BASELINE
    if ((at_end > MINUTE) & (found.watch["reach"][:2] < reach)).any():
        return findings.off_the_floor(records, conversion.declared, None)
    return None


def unusable(found: Survey) -> tuple[Finding, ...]:
    no_height = found.shows(symptoms.NO_HEIGHT, share=NEARLY_ALL) or found.shows(
        symptoms.LOW_BALL, symptoms.HIGH_BALL, share=0.7, least=ENOUGH_TO_CONVERT
    )
    return (
        *[findings.NO_HEIGHT] * no_height,
        *[findings.NO_SHOT_CLOCK] * found.shows(symptoms.SHOT_CLOCK, least=ENOUGH_TO_CONVERT),
        *[findings.NO_CLOCK] * found.shows(symptoms.CLOCK_STILL, share=NEARLY_ALL, least=ENOUGH_TO_CONVERT),
    )


def without_bad_stretches(game: Game) -> Game:
    """A game that goes wrong part of the way is read as a live feed would be."""
    check, runs, said = BasketballCheck(game.matchup), list[Frames](), dict[Finding, None]()
    faults = []
    for start in range(0, len(game.frames), 25):
        runs += check.feed(game.frames[start : start + 25])
        said |= dict.fromkeys(check.notes)
        faults += [check.fault] if check.fault else []
    runs += check.finish()
    faults += [check.fault] if check.fault else []
    lost = len(game.frames) - sum(map(len, runs))
    # Frames that were valued before a fault was certain are wrong too, and for these faults they are many.
    if faults and (lost > len(game.frames) / 5 or faults[0].code == "one_basket"):
        raise NotBasketball(faults[0])
    notes = [f"in part of the game, {note.message}" for note in said if note.message not in game.notes]
    notes += [f"{lost:,} frames were left out: {faults[0].message}"] if faults else []
    dropped = game.dropped | ({"not_basketball": lost} if lost else {})
    return dataclasses.replace(game, frames=joined(runs), dropped=dropped, notes=(*game.notes, *notes))


def joined(runs: list[Frames]) -> Frames:
    if len(runs) == 1:
        return runs[0]
    records, start = copy_of(*(run.records for run in runs)), 0
    numbers: dict[Lineup, int] = {}
    for run in runs:
        used, places = np.unique(run.records["lineup"], return_inverse=True)
        renumbered = [numbers.setdefault(run.lineups[number], len(numbers)) for number in used]
        records["lineup"][start : (start := start + len(run))] = np.array(renumbered)[places]
    return Frames(records, tuple(numbers))
