"""The NBA's liveData: the scorer's actions as they stand, edited and reordered while the game goes on."""

from dataclasses import replace
from typing import Any

from weakside.feeds.nba import is_team_id, person_id
from weakside.feeds.play_by_play import descriptions
from weakside.feeds.play_by_play.entries import Entry, actions_of, other_team, pair_substitutions, rows_of
from weakside.feeds.tabular.cells import Sheet

# The NBA's name, then hoopR's.
PERSON = ("personId", "player1_id")
ORDER = ("orderNumber", "order")
# Who else had a part, for each kind.
ASSIST, BLOCK, STEAL, FOULED = "assistPersonId", "blockPersonId", "stealPersonId", "foulDrawnPersonId"
IDS = ("teamId", ASSIST, BLOCK, STEAL, FOULED)
TEXTS = ("subType", "descriptor", "qualifiers", "description", "shotResult", "playerNameI")
COLUMNS = (*PERSON, *ORDER, *IDS, *TEXTS, "actionType", "period", "clock", "shotDistance")
KINDS = {
    "2pt": "shot",
    "3pt": "shot",
    "freethrow": "free_throw",
    "rebound": "rebound",
    "turnover": "turnover",
    "foul": "foul",
    "violation": "violation",
    "substitution": "substitution",
    "timeout": "timeout",
    "jumpball": "jump_ball",
}
PERIODS = {"start": "period_start", "end": "period_end"}
TOLD_WITH_THE_PLAY = ("steal", "block")
Row = dict[str, Any]


def recognises(sheet: Sheet) -> bool:
    if "actionType" not in sheet:
        return False
    own_words = actions_of(sheet).is_in(["2pt", "3pt", "freethrow", "jumpball"])
    return ORDER[0] in sheet or own_words.any()


def read(sheet: Sheet) -> list[Entry]:
    person, order = sheet.first_of(*PERSON), sheet.first_of(*ORDER)
    sheet.require("period", "clock", person)
    if order in sheet:
        sheet = replace(sheet, cells=sheet.cells[sheet.numbers(order).arg_sort()])
    shots = actions_of(sheet).is_in(["2pt", "3pt", "freethrow"])
    told = sheet.texts("shotResult").str.to_lowercase().is_in(["made", "missed"]).fill_null(False)
    sheet.refuse("shotResult", shots & ~told, "but a shot is Made or Missed")
    rows = rows_of(
        sheet,
        "period",
        "clock",
        number=sheet.numbers(order),
        action=actions_of(sheet),
        person=sheet.ids(person),
        feet=sheet.numbers("shotDistance"),
        **{name: sheet.ids(name) for name in IDS},
        **{name: sheet.texts(name) for name in TEXTS},
    )
    plays = [row for row in rows if row["action"] not in TOLD_WITH_THE_PLAY]
    return with_both_fouls(pair_substitutions(map(entry_of, plays)))


def entry_of(row: Row) -> Entry:
    action, how = row["action"], (row["subType"] or "").lower()
    kind = PERIODS.get(how, "other") if action == "period" else KINDS.get(action, "other")
    entry = Entry(row["period"], row["game_clock"], kind, description=row["description"])
    if kind == "other":
        return entry
    entry.team_id = person_id(row["teamId"])
    entry.player_id = None if is_team_id(row["person"]) else person_id(row["person"])
    entry.full_name = row["playerNameI"]
    entry.detail = descriptions.detail_of(kind, how, row["descriptor"], row["description"])
    if kind in ("shot", "free_throw"):
        entry.made, entry.value = row["shotResult"].lower() == "made", {"2pt": 2, "3pt": 3}.get(action, 1)
        entry.other_player_id, entry.feet = person_id(row[ASSIST if entry.made else BLOCK]), row["feet"]
        entry.detail = "blocked" if entry.other_player_id and not entry.made else entry.detail
    elif kind == "rebound" and "deadball" in (row["qualifiers"] or ""):
        entry.detail = "dead_ball"
    elif kind == "rebound" and (entry.player_id or row["qualifiers"]) and how in ("offensive", "defensive"):
        entry.detail = how  # a table saved without its qualifiers leaves a team's to the miss before it
    elif kind == "turnover":
        entry.other_player_id = person_id(row[STEAL])
    elif kind == "foul" and entry.detail != "technical":
        entry.other_player_id = person_id(row[FOULED])
    elif kind == "substitution" and how == "in":
        entry.player_id, entry.other_player_id, entry.full_name = None, entry.player_id, None
    return entry


def with_both_fouls(entries: list[Entry]) -> list[Entry]:
    """A double foul is charged to both players, whether or not the second has an action of his own."""
    teams = {entry.team_id for entry in entries}
    charged = {(each.period, each.game_clock, each.player_id) for each in entries if each.detail == "double"}
    both = []
    for entry in entries:
        both.append(entry)
        when, second = (entry.period, entry.game_clock), entry.other_player_id
        if entry.detail == "double" and second and (*when, second) not in charged:
            team = other_team(entry.team_id, teams)
            both.append(Entry(*when, "foul", team, second, detail="double", other_player_id=entry.player_id))
    return both
