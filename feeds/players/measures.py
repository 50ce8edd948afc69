"""Heights, weights and shooting counts, in whichever way a source or a spreadsheet gives them."""

import re
from functools import lru_cache

import polars as pl

from weakside.engine.matchup import HEAVIEST, MOST_SHOTS, SHORTEST, TALLEST
from weakside.feeds.players.headings import HEIGHTS, WEIGHTS, Headings
from weakside.feeds.players.listing import COUNTED, COUNTS
from weakside.feeds.tabular.cells import Sheet

FEET_AND_INCHES = r"""^([4-7])\s*(?:-|–|'|’|′|ft)\s*(\d\d?(?:\.\d+)?)?\s*(?:"|''|”|″|′′|in)?$"""
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
DATES = (
    r"(?:19|20)\d\d-(\d\d)-(\d\d)(?:[ t][\d:.]+)?",
    r"(\d\d?)[/.](\d\d?)[/.](?:19|20)?\d\d",
    r"(\d\d?)\.?[ -](_\d+)(?:[ -]\d+)?",
    r"(_\d+)[ -](\d\d?)",
)
THINNEST = 15  # kg/m²: a squad of athletes under it has been weighed in kilograms
LONGEST_GAME = 70  # minutes


def heights(sheet: Sheet, name: str) -> pl.Series:
    """Inches. `6-9` and `6'9"` are understood; 0 is unknown."""
    parts = sheet.texts(name).str.extract_groups(FEET_AND_INCHES).struct.unnest().cast(pl.Float64)
    typed = (parts["1"] * 12 + parts["2"].fill_null(0)).fill_null(heights_from_dates(sheet, name))
    plain = sheet.blanked(name, typed.is_not_null()).numbers(name) * HEIGHTS[name]
    inches = typed.fill_null(plain).round(2).replace(0, None)
    why = "not a height in inches. For centimetres, call the column height_cm"
    sheet.refuse(name, inches > 30_000, "which a spreadsheet made a date of: keep the column as text")
    sheet.refuse(name, ~inches.is_between(SHORTEST, TALLEST), why)
    return inches


def heights_from_dates(sheet: Sheet, name: str) -> pl.Series:
    """A spreadsheet takes 6-2 for the 2nd of June or the 6th of February. The whole column shows which."""
    pairs = [date_numbers(text) for text in sheet.texts(name)]
    readings = set()
    for feet_at in (0, 1):
        read = [pair and (pair if 0 in pair else (pair[feet_at], pair[1 - feet_at])) for pair in pairs]
        if all(5 <= feet <= 7 and inches < 12 for feet, inches in filter(None, read)):
            readings.add(tuple(pair and 12 * pair[0] + pair[1] for pair in read))
    if len(readings) != 1:
        why = "which a spreadsheet made a date of, and the height cannot be told: keep the column as text"
        sheet.refuse(name, pl.Series([pair is not None for pair in pairs]), why)
    return pl.Series(readings.pop(), dtype=pl.Float64)


@lru_cache(maxsize=1024)
def date_numbers(text: str | None) -> tuple[int, int] | None:
    """The day and month of a date, the month first where it is known. 7-0 becomes July of 2000."""
    text = (text or "").lower()
    for number, month in enumerate(MONTHS, 1):
        text = re.sub(rf"\b{month}[a-z]*", f"_{number}", text)
    if found := re.fullmatch(r"2000-(\d\d)-01.*|(?:0?1[/.])?(\d\d?)[/.](?:0?1/)?2000", text):
        return int(found[1] or found[2]), 0
    found = next(filter(None, (re.fullmatch(date, text) for date in DATES)), None)
    if found is None:
        return None
    month, day = found.groups()[:: -1 if found[2].startswith("_") else 1]
    return int(month.lstrip("_")), int(day)


def weights(sheet: Sheet, name: str, inches: pl.Series) -> pl.Series:
    written = sheet.texts(name).str.extract(r"(?i)^(\d+) ?lbs?\.?$").cast(pl.Float64)
    plain = sheet.blanked(name, written.is_not_null()).numbers(name) * WEIGHTS[name]
    pounds = written.fill_null(plain).round(2).replace(0, None)
    thin = 703 * pounds / inches.fill_null(72) ** 2 < THINNEST
    wrong = ~pounds.is_between(0, HEAVIEST) | (thin & (2 * thin.sum() > pounds.count()))
    sheet.refuse(name, wrong, "not a weight in pounds. For kilograms, call the column weight_kg")
    return pounds


def shooting(sheet: Sheet, columns: Headings) -> dict[str, pl.Series]:
    """Makes and attempts in all. Field goals give the twos of a file that has no zones for them."""
    zones = [zone for zone in COUNTED if f"{zone}_made" in columns or f"{zone}_attempts" in columns]
    if "three" in zones and set(zones) <= {"three", "ft"} and "field_attempts" in columns:
        zones.append("field")
    counts = {}
    for zone in zones:
        made, attempts = columns[f"{zone}_made"], columns[f"{zone}_attempts"]
        sheet.require(made, attempts)
        for field, name in ((f"{zone}_made", made), (f"{zone}_attempts", attempts)):
            counts[field] = sheet.counts(name)
            sheet.refuse(name, ~counts[field].is_between(0, MOST_SHOTS), "not a count")
        sheet.refuse(made, counts[f"{zone}_made"] > counts[f"{zone}_attempts"], f"more than {attempts}")
    if averaged := [field for field in counts if columns[field] != field and (counts[field] % 1 != 0).any()]:
        games = games_played(sheet, columns, columns[averaged[0]])
        counts = {field: (count * games).round() for field, count in counts.items()}
    if "field" in zones:
        attempts_at_two = (counts["field_attempts"] - counts["three_attempts"].fill_null(0)).clip(0)
        made_at_two = (counts["field_made"] - counts["three_made"].fill_null(0)).clip(0, attempts_at_two)
        counts |= {"two_made": made_at_two, "two_attempts": attempts_at_two}
    return {name: counts[name] for name in COUNTS if name in counts}


def games_played(sheet: Sheet, columns: Headings, averaged: str) -> pl.Series:
    """The sites show averages unless asked for totals. Those by the minute come with all his minutes."""
    by_minutes = "minutes" in columns and (sheet.counts(columns["minutes"]) > LONGEST_GAME).any()
    if by_minutes or "games" not in columns:
        why = "an average: give totals, or averages for each game with a column GP"
        sheet.refuse(averaged, sheet.counts(averaged) % 1 != 0, why)
    games = sheet.counts(columns["games"])
    sheet.refuse(columns["games"], ~games.is_between(0, 10_000), "not a number of games")
    return games
