"""The NBA's PlayByPlayV2: a row for each play, with up to three people and a description for each side."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import polars as pl

from weakside.feeds.nba import is_team_id, person_id
from weakside.feeds.play_by_play import descriptions
from weakside.feeds.play_by_play.entries import AWAY, HOME, Entry, other_team, rows_of
from weakside.feeds.tabular.cells import Sheet

# The NBA's name, then hoopR's.
TYPE = ("EVENTMSGTYPE", "event_type")
ACTION = ("EVENTMSGACTIONTYPE", "event_action_type")
CLOCK = ("PCTIMESTRING", "time_quarter", "clock")
NUMBER = ("EVENTNUM", "even_num")
DESCRIPTIONS = ("HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION")
PEOPLE = ("PLAYER1_ID", "PLAYER1_TEAM_ID", "PLAYER2_ID", "PLAYER2_TEAM_ID", "PLAYER3_ID")
COLUMNS = (*TYPE, *ACTION, *CLOCK, *NUMBER, *DESCRIPTIONS, *PEOPLE, "PERIOD", "PLAYER1_NAME", "PERSON1TYPE")

MADE_SHOT, FREE_THROW = 1, 3
KINDS = {
    MADE_SHOT: "shot",
    2: "shot",
    FREE_THROW: "free_throw",
    4: "rebound",
    5: "turnover",
    6: "foul",
    7: "violation",
    8: "substitution",
    9: "timeout",
    10: "jump_ball",
    12: "period_start",
    13: "period_end",
}
# Values of EVENTMSGACTIONTYPE. These fouls may have no description.
DEAD_BALL_REBOUND = 1
DOUBLE_FOULS = {10: "double", 16: "technical"}
FOULS = DOUBLE_FOULS | dict.fromkeys((11, 12, 13, 17, 18, 19, 25, 30), "technical")
COACHES = {6: HOME, 7: AWAY}  # by PERSON1TYPE
Row = dict[str, Any]


def recognises(sheet: Sheet) -> bool:
    return TYPE[0] in sheet or (TYPE[1] in sheet and DESCRIPTIONS[0] in sheet)


def read(sheet: Sheet) -> list[Entry]:
    kind, clock = sheet.first_of(*TYPE), sheet.first_of(*CLOCK)
    sheet.require("PERIOD", clock, "HOMEDESCRIPTION", "VISITORDESCRIPTION")
    sheet = sheet.where(sheet.texts(kind).is_not_null() | sheet.texts(clock).is_not_null())
    types = sheet.numbers(kind)
    if kind == TYPE[0]:  # hoopR has no number for some of the newer kinds
        sheet.refuse(kind, types.is_null(), "but every entry needs one")
    untold = pl.select(pl.all_horizontal(sheet.texts(name).is_null() for name in DESCRIPTIONS)).to_series()
    why = f"with no description, {descriptions.NEEDED}"
    sheet.refuse(kind, untold & types.is_between(MADE_SHOT, FREE_THROW), why)
    rows = rows_of(
        sheet,
        "PERIOD",
        clock,
        number=sheet.numbers(sheet.first_of(*NUMBER)),
        type=types,
        action=sheet.numbers(sheet.first_of(*ACTION)),
        person_type=sheet.numbers("PERSON1TYPE"),
        **{name: sheet.ids(name) for name in PEOPLE},
        **{name: sheet.texts(name) for name in (*DESCRIPTIONS, "PLAYER1_NAME")},
    )
    sides = [side_of(row) for row in rows]
    seen = Counter((side, team) for row, side in zip(rows, sides, strict=True) if (team := team_of(row)))
    teams = {HOME: HOME, AWAY: AWAY} | {side: team for (side, team), _ in seen.most_common()[::-1] if side}
    return [entry for row, side in zip(rows, sides, strict=True) for entry in entries_of(row, side, teams)]


def team_of(row: Row) -> str | None:
    return person_id(row["PLAYER1_ID"] if is_team_id(row["PLAYER1_ID"]) else row["PLAYER1_TEAM_ID"])


def side_of(row: Row) -> str | None:
    """The side in whose column the play is told. A steal or a block is told in the other's."""
    if row["person_type"] in COACHES:
        return COACHES[row["person_type"]]
    if KINDS.get(row["type"]) in (None, "jump_ball", "period_start", "period_end"):
        return None
    told = [
        side
        for side, text in ((HOME, row["HOMEDESCRIPTION"]), (AWAY, row["VISITORDESCRIPTION"]))
        if text and not descriptions.STEAL_OR_BLOCK.fullmatch(text)
    ]
    return told[0] if len(told) == 1 else None


def entries_of(row: Row, side: str | None, teams: dict[str, str]) -> Iterator[Entry]:
    kind = KINDS.get(row["type"], "other")
    text = "; ".join(filter(None, (row[name] for name in DESCRIPTIONS))) or None
    entry = Entry(
        row["period"], row["game_clock"], kind, detail=descriptions.detail_of(kind, text), description=text
    )
    if kind == "other":
        yield entry
        return
    entry.team_id = team_of(row) or teams.get(side or "")
    if not is_team_id(row["PLAYER1_ID"]) and row["person_type"] not in COACHES and entry.team_id:
        entry.player_id, entry.full_name = person_id(row["PLAYER1_ID"]), row["PLAYER1_NAME"]
    second, third = person_id(row["PLAYER2_ID"]), person_id(row["PLAYER3_ID"])
    if kind == "shot":
        entry.made, entry.value = row["type"] == MADE_SHOT, descriptions.shot_value(text)
        entry.other_player_id, entry.feet = second if entry.made else third, descriptions.shot_feet(text)
        entry.detail = "blocked" if third and not entry.made else entry.detail
    elif kind == "free_throw":
        entry.made, entry.value = not descriptions.is_miss(text), 1
    elif kind == "rebound" and row["action"] == DEAD_BALL_REBOUND and entry.player_id is None:
        entry.detail = "dead_ball"
    elif kind in ("turnover", "substitution"):
        entry.other_player_id = second
    elif kind == "foul":
        entry.detail = FOULS.get(row["action"], entry.detail)
        entry.other_player_id = None if entry.detail == "technical" else second
    yield entry
    if kind == "foul" and row["action"] in DOUBLE_FOULS and second:
        team = person_id(row["PLAYER2_TEAM_ID"])  # a coach has none
        known = team or (entry.detail == "double")
        yield Entry(
            entry.period,
            entry.game_clock,
            kind,
            team or other_team(entry.team_id, teams.values()),
            second if known else None,
            detail=entry.detail,
            other_player_id=entry.player_id if entry.detail == "double" else None,
        )
