"""SkillCorner's dynamic events, as a play-by-play and as labelled actions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import polars as pl
from msgspec import Struct

from weakside.feeds.game import ACTION_LABELS
from weakside.feeds.play_by_play.entries import Entry, frame_of, tell_rebounds

Id = int | str
FRAME_SECONDS = 0.04
# SkillCorner's words for a location or coverage, where Weakside has its own.
WORDS = {"stepUp": "step_up", "soft": "drop", "trail": "trailed", "whip": "whipped", "none": None}


class Record(Struct, rename="camel", kw_only=True):
    """What the tables share. A record has a `frame` and `game_clock`, or else a span's start of each."""

    id: Id | None = None
    game_id: Id | None = None
    chance_id: Id | None = None
    period: int
    frame: int | None = None
    start_frame: int | None = None
    game_clock: float | None = None
    start_game_clock: float | None = None
    off_team_id: Id | None = None
    team_id: Id | None = None

    @property
    def moment(self) -> int:
        return self.frame or self.start_frame or 0

    @property
    def clock(self) -> float | None:
        return self.start_game_clock if self.game_clock is None else self.game_clock


class Shot(Record, kw_only=True):
    shooter_id: Id | None = None
    outcome: bool
    three: bool | None = None
    assisted: bool | None = None
    passer_id: Id | None = None
    blocked: bool | None = None
    blocker_id: Id | None = None
    fouled: bool | None = None
    foul_id: Id | None = None


class Pass(Record, kw_only=True):
    passer_id: Id | None = None
    complete: bool | None = None


class Rebound(Record, kw_only=True):
    rebounder_id: Id | None = None
    defensive: bool | None = None


class Turnover(Record, kw_only=True):
    turned_over_id: Id | None = None
    stealer_id: Id | None = None


class Foul(Record, kw_only=True):
    fouler_id: Id | None = None
    fouler_team_id: Id | None = None
    fouled_id: Id | None = None
    shooting: bool | None = None
    is_technical: bool | None = None

    @property
    def detail(self) -> str | None:
        offensive = self.fouler_team_id is not None and self.fouler_team_id == self.off_team_id
        return (
            "technical"
            if self.is_technical
            else "shooting"
            if self.shooting
            else "offensive"
            if offensive
            else None
        )


class Action(Record, kw_only=True):
    """Each table has its own names for the attacker, the screener and their defenders."""

    location: tuple[float | None, float | None] | None = None
    location_type: str | None = None
    ballhandler_id: Id | None = None
    receiver_id: Id | None = None
    cutter_id: Id | None = None
    ballhandler_def_id: Id | None = None
    receiver_def_id: Id | None = None
    cutter_def_id: Id | None = None
    screener_id: Id | None = None
    setter_id: Id | None = None
    screener_def_id: Id | None = None
    setter_def_id: Id | None = None
    bhr_def_type: str | None = None
    receiver_def_type: str | None = None
    cutter_def_type: str | None = None
    scr_def_type: str | None = None
    setter_def_type: str | None = None
    screener_def_type: str | None = None


class DynamicEvents(Struct):
    shots: list[Shot] = []
    free_throws: list[Shot] = []
    passes: list[Pass] = []
    rebounds: list[Rebound] = []
    turnovers: list[Turnover] = []
    fouls: list[Foul] = []
    timeouts: list[Record] = []
    picks: list[Action] = []
    drives: list[Action] = []
    closeouts: list[Action] = []
    handoffs: list[Action] = []
    off_ball_screens: list[Action] = []
    isolations: list[Action] = []


class Play(NamedTuple):
    record: Record
    kind: str
    team: Id | None
    player: Id | None = None
    detail: str | None = None
    made: bool | None = None
    value: int | None = None
    other: Id | None = None


def log_of(events: DynamicEvents, game_id: str, canonical: Callable[[Id], str]) -> pl.DataFrame:
    """A shot's clock is that of its release."""
    log = [
        Entry(
            play.record.period,
            play.record.clock,  # type: ignore[arg-type]  # None stays unknown
            play.kind,
            None if play.team is None else str(play.team),
            None if play.player is None else canonical(play.player),
            play.made,
            play.value,
            play.detail,
            None if play.other is None else canonical(play.other),
        )
        for play in sorted(plays(events), key=lambda play: (play.record.period, play.record.moment))
    ]
    tell_rebounds(log)
    return frame_of(log, game_id)


def plays(events: DynamicEvents) -> Iterator[Play]:
    """Plays of one frame come in the order that a scorer gives them."""
    for shot in events.shots:
        if shot.outcome or not shot.fouled:  # a fouled miss is no attempt
            detail = "blocked" if shot.blocked else None
            value, other = 3 if shot.three else 2, shot.passer_id if shot.assisted else shot.blocker_id
            yield Play(shot, "shot", shot.off_team_id, shot.shooter_id, detail, shot.outcome, value, other)
    for foul in events.fouls:
        yield Play(foul, "foul", foul.fouler_team_id, foul.fouler_id, foul.detail, other=foul.fouled_id)
    yield from free_throws(events)
    for rebound in events.rebounds:
        detail = None if rebound.defensive is None else "defensive" if rebound.defensive else "offensive"
        yield Play(rebound, "rebound", rebound.team_id, rebound.rebounder_id, detail)
    yield from turnovers(events)
    for timeout in events.timeouts:
        yield Play(timeout, "timeout", timeout.team_id)


def free_throws(events: DynamicEvents) -> Iterator[Play]:
    technicals = {foul.id for foul in events.fouls if foul.is_technical} - {None}
    throws = sorted(events.free_throws, key=lambda throw: throw.moment)
    trips = [(throw.period, throw.foul_id or throw.clock, throw.shooter_id) for throw in throws]
    for index, throw in enumerate(throws):
        last = trips[index + 1 : index + 2] != [trips[index]]
        detail = "technical" if throw.foul_id in technicals else "last" if last else None
        yield Play(throw, "free_throw", throw.off_team_id, throw.shooter_id, detail, throw.outcome, 1)


def turnovers(events: DynamicEvents) -> Iterator[Play]:
    """A turnover's record does not say how it came about; the passes and fouls of its chance do."""
    bad_passes = {(throw.chance_id, throw.passer_id) for throw in events.passes if not throw.complete}
    charges = {(foul.chance_id, foul.fouler_id) for foul in events.fouls if foul.detail == "offensive"}
    for turnover in events.turnovers:
        key = turnover.chance_id, turnover.turned_over_id
        detail = "lost_ball" if turnover.stealer_id is not None else None
        detail = "offensive_foul" if key in charges else "bad_pass" if key in bad_passes else detail
        team = turnover.team_id or turnover.off_team_id
        yield Play(turnover, "turnover", team, turnover.turned_over_id, detail, other=turnover.stealer_id)
    listed = {turnover.chance_id for turnover in events.turnovers}
    for foul in events.fouls:
        if foul.detail == "offensive" and foul.chance_id not in listed:
            yield Play(foul, "turnover", foul.fouler_team_id, foul.fouler_id, "offensive_foul")


def actions_of(events: DynamicEvents, canonical: Callable[[Id], str]) -> pl.DataFrame:
    def player(*ids: Id | None) -> str | None:
        return next((canonical(id) for id in ids if id is not None), None)

    def word(*words: str | None) -> str | None:
        return next((WORDS.get(word, word) for word in words if word), None)

    rows = [
        (
            kind,
            round(action.moment * FRAME_SECONDS, 3),
            action.period,
            action.clock,
            None if action.off_team_id is None else str(action.off_team_id),
            player(action.ballhandler_id, action.receiver_id, action.cutter_id),
            player(action.ballhandler_def_id, action.receiver_def_id, action.cutter_def_id),
            player(action.screener_id, action.setter_id),
            player(action.screener_def_id, action.setter_def_id),
            *(action.location or (None, None)),  # already turned so that the offense attacks −x
            word(action.location_type),
            word(action.bhr_def_type, action.receiver_def_type, action.cutter_def_type),
            word(action.scr_def_type, action.setter_def_type, action.screener_def_type),
        )
        for kind in ("pick", "drive", "closeout", "handoff", "off_ball_screen", "isolation")
        for action in getattr(events, f"{kind}s")
    ]
    return pl.DataFrame(rows, schema=ACTION_LABELS, orient="row").sort("time", maintain_order=True)
