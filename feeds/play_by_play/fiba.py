"""FIBA LiveStats' `data.json`. It knows teams as 1 and 2, and players by their shirts."""

import math
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.feeds.play_by_play.descriptions import detail_of
from weakside.feeds.play_by_play.entries import (
    AWAY,
    HOME,
    JERSEY,
    LAST_PERIOD,
    LONGEST_TEXT,
    Entry,
    pair_substitutions,
)

TEAMS = {1: HOME, 2: AWAY}
KINDS = {
    "2pt": "shot",
    "3pt": "shot",
    "freethrow": "free_throw",
    "rebound": "rebound",
    "turnover": "turnover",
    "foul": "foul",
    "substitution": "substitution",
    "timeout": "timeout",
}
KINDS_BY_SUBTYPE = {
    ("period", "start"): "period_start",
    ("period", "end"): "period_end",
    ("jumpball", "won"): "jump_ball",
}
# Actions that add a second player to an earlier one, and the kinds that it can be.
PARTS = {"assist": ("shot", "free_throw"), "block": ("shot",), "steal": ("turnover",), "foulon": ("foul",)}
DETAILS = {
    "turnover": {
        "badpass": "bad_pass",
        "ballhandling": "lost_ball",
        "lostball": "lost_ball",
        "offensive": "offensive_foul",
        "24sec": "shot_clock",
        "shotclock": "shot_clock",
    },
    "foul": {"offensive": "offensive", "unsportsmanlike": "flagrant", "disqualifying": "flagrant"},
    "rebound": {
        "offensive": "offensive",
        "defensive": "defensive",
        "offensivedeadball": "dead_ball",
        "defensivedeadball": "dead_ball",
    },
}
LENGTH, WIDTH, HOOP = 91.86, 49.21, 5.17  # ft; a shot's x and y are percentages of the first two
CLOCK = r"^[01]?\d:[0-5]\d(:\d\d)?$"  # minutes, seconds and hundredths


class Action(Struct, rename="camel"):
    action_number: int
    action_type: str
    period: int
    gt: str
    clock: str = ""
    period_type: str = "REGULAR"
    tno: int = 0
    pno: int = 0
    shirt_number: str | int | None = None
    sub_type: str | None = None
    success: int = 0
    previous_action: int | str | None = None
    qualifier: list[str] | str | None = None
    player: str | None = None
    first_name: str | None = None
    family_name: str | None = None


class Spot(Struct, rename="camel"):
    action_number: int | None = None
    x: float | None = None
    y: float | None = None


class Side(Struct):
    shot: list[Spot] = []


class Reply(Struct, rename="camel"):
    pbp: list[Action]
    tm: dict[str, Side] = {}
    periods_max: int = 4


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and "pbp" in document


def read(document: Any, path: Path) -> list[Entry]:
    try:
        reply = msgspec.convert(document, Reply, strict=False)
    except msgspec.ValidationError as error:
        raise WeaksideError(f"{path} is not FIBA LiveStats as expected: {error}") from None
    feet = {spot.action_number: distance(spot) for side in reply.tm.values() for spot in side.shot}
    newest_first = bool(reply.pbp) and reply.pbp[0].action_number > reply.pbp[-1].action_number
    actions = reply.pbp[::-1] if newest_first else reply.pbp
    plays = [(action, entry_of(action, reply.periods_max, path)) for action in actions]
    plays.sort(key=lambda play: (play[1].period, -play[1].game_clock))
    numbered = {str(action.action_number): entry for action, entry in plays}
    entries: list[Entry] = []
    for action, entry in plays:
        if action.action_type not in PARTS:
            entry.feet = feet.get(action.action_number)
            entries.append(entry)
    for action, entry in plays:
        if action.action_type in PARTS:
            add_part(action, entry, numbered.get(str(action.previous_action)), entries)
    mark_technical_throws(entries)
    return pair_substitutions(entries)


def distance(spot: Spot) -> float | None:
    if spot.x is None or spot.y is None:
        return None
    return math.hypot(min(spot.x, 100 - spot.x) / 100 * LENGTH - HOOP, (spot.y - 50) / 100 * WIDTH)


def shirt(action: Action) -> str | None:
    return f"{JERSEY}{action.shirt_number}" if action.pno and action.shirt_number not in (None, "") else None


def entry_of(action: Action, regular_periods: int, path: Path) -> Entry:
    overtime = action.period_type.upper() == "OVERTIME" and action.period <= regular_periods
    period = action.period + regular_periods * overtime
    clock = re.fullmatch(CLOCK, action.clock) or re.fullmatch(CLOCK, action.gt)
    if not clock or not 1 <= period <= LAST_PERIOD:
        raise WeaksideError(f"{path}: action {action.action_number} has no period or clock that can be read.")
    minutes, seconds, hundredths = map(int, [*clock[0].split(":"), "0"][:3])
    how = (action.sub_type or "").lower()
    kind = KINDS.get(action.action_type) or KINDS_BY_SUBTYPE.get((action.action_type, how), "other")
    entry = Entry(period, round(60 * minutes + seconds + hundredths / 100, 2), kind)
    entry.team_id, entry.detail = TEAMS.get(action.tno), DETAILS.get(kind, {}).get(how)
    if kind != "other" and not how.startswith(("coach", "bench", "admin")):
        entry.player_id = shirt(action)
    if entry.player_id:
        entry.full_name = " ".join(filter(None, (action.first_name, action.family_name))) or action.player
    if kind in ("shot", "free_throw"):
        entry.made, entry.value = bool(action.success), {"2pt": 2, "3pt": 3}.get(action.action_type, 1)
        entry.detail = detail_of(kind, how)
    elif kind == "foul" and ("technical" in how or how.startswith(("coach", "bench"))):
        entry.detail = "technical"
    elif kind == "foul" and entry.detail is None and "shooting" in (action.qualifier or ""):
        entry.detail = "shooting"
    words = ("MISS" if entry.made is False else None, entry.full_name, action.action_type, how)
    entry.description = " ".join(filter(None, words))[:LONGEST_TEXT]
    if kind == "substitution" and how == "in":
        entry.player_id, entry.other_player_id, entry.full_name = None, entry.player_id, None
    return entry


def add_part(action: Action, part: Entry, linked: Entry | None, entries: list[Entry]) -> None:
    """Name the second player of the play that `action` points to, or else of one at the same moment."""
    assist = action.action_type == "assist"
    moment = linked or part
    # An assist may point to a missed free throw, and belongs to one of that trip that went in.
    nearby = [
        each for each in entries if (each.period, each.game_clock) == (moment.period, moment.game_clock)
    ]
    for play in filter(None, [linked, *nearby]):
        fits = play.kind in PARTS[action.action_type] and bool(play.made) == assist
        if fits and (play.team_id == part.team_id) == assist and play.other_player_id is None:
            play.other_player_id = shirt(action)
            play.detail = "blocked" if action.action_type == "block" else play.detail
            return


def mark_technical_throws(entries: list[Entry]) -> None:
    """The free throw for a technical foul is logged as any other, and is the first to be taken."""
    owed: list[Entry] = []
    for entry in entries:
        owed = [foul for foul in owed if (foul.period, foul.game_clock) == (entry.period, entry.game_clock)]
        if entry.kind == "foul" and entry.detail == "technical":
            owed.append(entry)
        elif entry.kind == "free_throw" and (entry.description or "").endswith("1of1"):
            foul = next((foul for foul in owed if foul.team_id != entry.team_id), None)
            if foul:
                owed.remove(foul)
                entry.detail = "technical"
