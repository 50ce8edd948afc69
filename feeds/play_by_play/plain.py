"""Our own form, for any other scorer: a row or an object for each entry, with ScorerEntry's fields."""

import polars as pl

from weakside.feeds.play_by_play.descriptions import shot_feet
from weakside.feeds.play_by_play.entries import Entry, rows_of
from weakside.feeds.tabular.cells import Sheet

IDS = ("team_id", "player_id", "other_player_id")
COLUMNS = ("period", "game_clock", "kind", *IDS, "made", "value", "detail", "description")
# Each kind, and the details that it can have.
KINDS = {
    "shot": ("blocked",),
    "free_throw": ("last", "technical"),
    "rebound": ("offensive", "defensive", "dead_ball"),
    "turnover": ("bad_pass", "lost_ball", "offensive_foul", "shot_clock"),
    "foul": ("shooting", "offensive", "technical", "flagrant", "double"),
    "violation": (),
    "jump_ball": (),
    "substitution": (),
    "timeout": (),
    "period_start": (),
    "period_end": (),
    "other": (),
}
MADE = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "made"), True)
MISSED = dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "missed"), False)


def recognises(sheet: Sheet) -> bool:
    return "kind" in sheet


def read(sheet: Sheet) -> list[Entry]:
    sheet.require("period", "game_clock")
    kinds, details = words(sheet, "kind"), words(sheet, "detail")
    sheet.refuse("kind", ~kinds.is_in(list(KINDS)).fill_null(False), f"not one of {', '.join(KINDS)}")
    for kind, allowed in KINDS.items():
        why = f"but that of a {kind} is {' or '.join([*allowed, 'left out'])}"
        sheet.refuse("detail", (kinds == kind) & details.is_not_null() & ~details.is_in(list(allowed)), why)
    shots, throws = kinds == "shot", kinds == "free_throw"
    if (shots | throws).any():
        sheet.require("player_id")
    made = words(sheet, "made").replace_strict(MADE | MISSED, default=None, return_dtype=pl.Boolean)
    sheet.refuse("made", (shots | throws) & made.is_null(), "but a shot or a free throw needs true or false")
    values = sheet.numbers("value")
    sheet.refuse("value", shots & ~values.is_in([2.0, 3.0]).fill_null(False), "but a shot is worth 2 or 3")
    sheet.refuse("value", throws & (values != 1), "but a free throw is worth 1")
    counted = kinds.is_in(["shot", "free_throw", "rebound", "turnover"])
    sheet.refuse("team_id", counted & sheet.ids("team_id").is_null(), "but this kind of entry needs one")
    rows = rows_of(
        sheet,
        "period",
        "game_clock",
        kind=kinds,
        detail=details,
        made=made.set(~(shots | throws), None),
        value=values.set(throws, 1).set(~(shots | throws), None).cast(pl.Int32),
        description=sheet.texts("description"),
        **{name: sheet.ids(name) for name in IDS},
    )
    entries = [Entry(**row, feet=shot_feet(row["description"])) for row in rows]
    for entry in entries:
        if entry.kind == "shot" and not entry.made and entry.other_player_id:
            entry.detail = "blocked"
    return entries


def words(sheet: Sheet, name: str) -> pl.Series:
    return sheet.texts(name).str.to_lowercase().str.replace_all("[ -]", "_")
