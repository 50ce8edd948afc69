"""The NBA's PlayByPlayV3: a row for each person's part in a play, though an assist is only in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from weakside.feeds.nba import is_team_id, person_id
from weakside.feeds.play_by_play import descriptions
from weakside.feeds.play_by_play.entries import AWAY, HOME, Entry, actions_of, other_team, rows_of
from weakside.feeds.tabular.cells import Sheet

IDS = ("teamId", "personId")
TEXTS = ("subType", "description", "location", "playerNameI")
COLUMNS = (*IDS, *TEXTS, "actionType", "actionNumber", "period", "clock", "shotValue")
KINDS = {
    "made shot": "shot",
    "missed shot": "shot",
    "free throw": "free_throw",
    "rebound": "rebound",
    "turnover": "turnover",
    "foul": "foul",
    "violation": "violation",
    "substitution": "substitution",
    "timeout": "timeout",
    "jump ball": "jump_ball",
}
PERIODS = {"start": "period_start", "end": "period_end"}
SIDES = {"h": HOME, "v": AWAY}
Row = dict[str, Any]


def recognises(sheet: Sheet) -> bool:
    return "actionType" in sheet


def read(sheet: Sheet) -> list[Entry]:
    sheet.require("period", "clock", "description", *IDS)
    actions, words = actions_of(sheet), sheet.texts("description")
    unknown = ~actions.is_in(list(KINDS)).fill_null(False) & words.str.contains(descriptions.COUNTED)
    sheet.refuse("actionType", unknown, "which is no kind of play, though the description tells one")
    attempts = actions.is_in(["made shot", "missed shot"]) & sheet.numbers("shotValue").is_null()
    sheet.refuse("description", (attempts | (actions == "free throw")) & words.is_null(), descriptions.NEEDED)
    rows = rows_of(
        sheet,
        "period",
        "clock",
        number=sheet.numbers("actionNumber"),
        action=actions,
        value=sheet.numbers("shotValue"),
        **{name: sheet.ids(name) for name in IDS},
        **{name: sheet.texts(name) for name in TEXTS},
    )
    seen = Counter((side_of(row), team) for row in rows if (team := team_of(row)))
    teams = {HOME: HOME, AWAY: AWAY} | {side: team for (side, team), _ in seen.most_common()[::-1] if side}
    playing = {team for _, team in seen}
    # A steal or a block is a row with no type, under the number of the play that it belongs to.
    stops = {
        play_of(row): row
        for row in rows
        if not row["action"] and descriptions.STEAL_OR_BLOCK.fullmatch(row["description"] or "")
    }
    entries: list[Entry] = []
    for row in rows:
        stop = stops.get(play_of(row))
        if stop is not row:
            entry = entry_of(row, team_of(row) or teams.get(side_of(row) or ""))
            if stop and (entry.kind == "turnover" or (entry.kind == "shot" and not entry.made)):
                entry.other_player_id = person_id(stop["personId"])
                entry.description = f"{entry.description}; {stop['description']}"
                entry.detail = "blocked" if entry.kind == "shot" else entry.detail
            entries += both_fouls(entry, playing)
    return entries


def play_of(row: Row) -> tuple[int, float, float | None]:
    return row["period"], row["game_clock"], row["number"]


def side_of(row: Row) -> str | None:
    return SIDES.get((row["location"] or "").lower())


def team_of(row: Row) -> str | None:
    return person_id(row["personId"] if is_team_id(row["personId"]) else row["teamId"])


def entry_of(row: Row, team_id: str | None) -> Entry:
    action, how, text = row["action"], (row["subType"] or "").lower(), row["description"]
    kind = PERIODS.get(how, "other") if action == "period" else KINDS.get(action, "other")
    entry = Entry(row["period"], row["game_clock"], kind, description=text)
    if kind == "other":
        return entry
    entry.team_id, entry.detail = team_id, descriptions.detail_of(kind, text, how)
    if person_id(row["teamId"]) and not is_team_id(row["personId"]):  # else the team itself, or a coach
        entry.player_id, entry.full_name = person_id(row["personId"]), row["playerNameI"]
    if kind == "shot":
        entry.made, entry.feet = action == "made shot", descriptions.shot_feet(text)
        entry.value = int(row["value"]) if row["value"] in (2, 3) else descriptions.shot_value(text)
    elif kind == "free_throw":
        entry.made, entry.value = not descriptions.is_miss(text), 1
    elif kind == "rebound" and how == "normal rebound" and entry.player_id is None:
        entry.detail = "dead_ball"
    return entry


def both_fouls(entry: Entry, teams: set[str]) -> Iterator[Entry]:
    """A double foul is one row, which names the second player only in words."""
    yield entry
    if entry.kind == "foul" and (found := descriptions.DOUBLE_FOUL.search(entry.description or "")):
        yield Entry(
            entry.period,
            entry.game_clock,
            "foul",
            other_team(entry.team_id, teams),
            detail=entry.detail,
            description=f"{found[2].strip()} double foul with {found[1].strip()}",
        )
