"""What the usual sources call each column: ours, the NBA's, Basketball-Reference's, then hoopR's."""

from difflib import get_close_matches

from weakside.engine.errors import WeaksideError
from weakside.feeds.players.listing import COUNTS
from weakside.feeds.tabular.cells import Sheet, column_name

# A measure's headings, and what turns each into inches or pounds.
HEIGHTS = dict.fromkeys(
    ("height", "height_in", "height_inches", "player_height_inches", "player_height", "ht"), 1.0
) | {"height_cm": 1 / 2.54, "height_m": 1 / 0.0254}
WEIGHTS = dict.fromkeys(("weight", "weight_lb", "weight_lbs", "player_weight", "wt"), 1.0) | {
    "weight_kg": 2.20462
}
HEADINGS: dict[str, tuple[str, ...]] = {
    "id": ("player_id", "person_id"),
    # These tell namesakes apart, but are never the tracking's.
    "other_id": ("Player-additional", "athlete_id"),
    "name": ("name", "player_name", "player", "display_first_last", "athlete_display_name", "full_name"),
    "first_name": ("first_name", "player_first_name"),
    "last_name": ("last_name", "player_last_name", "family_name"),
    "jersey": ("jersey", "num", "jersey_number", "jersey_num", "number", "no", "athlete_jersey"),
    "position": (
        *("position", "pos", "athlete_position_abbreviation", "position_abbreviation", "position_abbrev"),
        "position_name",
    ),
    "height": tuple(HEIGHTS),
    "weight": tuple(WEIGHTS),
    "team": ("team", "team_abbreviation", "tm", "team_id"),
    "season": ("season", "season_id", "season_year"),
    "game": ("game_id",),
    "games": ("gp", "g", "games_played"),
    "minutes": ("mp", "min"),
    "field_made": ("fgm", "fg", "field_goals_made"),
    "field_attempts": ("fga", "field_goals_attempted"),
    **{name: (name,) for name in COUNTS},
}
HEADINGS["three_made"] += ("fg3m", "3pm", "3p", "three_pointers_made", "three_point_field_goals_made")
HEADINGS["three_attempts"] += ("fg3a", "3pa", "three_pointers_attempted", "three_point_field_goals_attempted")
HEADINGS["ft_made"] += ("ftm", "ft", "free_throws_made")
HEADINGS["ft_attempts"] += ("fta", "free_throws_attempted")
KNOWN = [heading for headings in HEADINGS.values() for heading in headings]
OWN = ("id", "name", "jersey", "position", "height", "weight", *COUNTS)  # as the manual has them
NEAR = 0.8  # how alike two spellings are: one slip in five letters
MOST_NAMED = 30


class Headings:
    """Finds each field's column in a sheet, and remembers which were asked for."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._used: set[str] = set()

    def __contains__(self, field: str) -> bool:
        return any(heading in self.sheet for heading in HEADINGS[field])

    def __getitem__(self, field: str) -> str:
        heading = self.sheet.first_of(*HEADINGS[field])
        self._used.add(column_name(heading))
        return heading

    def refuse_misspelt(self) -> None:
        """A heading that is nearly one of ours, which the file lacks, was meant to be it."""
        known = set(map(column_name, KNOWN))
        lacking = {column_name(HEADINGS[field][0]): HEADINGS[field][0] for field in OWN if field not in self}
        for heading in self.sheet.headings:
            name = column_name(heading)
            alike = [own for own in lacking if abs(len(own) - len(name)) <= 1]
            if name not in known and (meant := get_close_matches(name, alike, 1, NEAR)):
                raise WeaksideError(
                    f"{self.sheet.path} has a column {heading.strip()!r}: if that is {lacking[meant[0]]}, "
                    "spell it so, and if not, remove it."
                )

    def summary(self) -> str:
        written = [" ".join(heading.split())[:40] for heading in self.sheet.headings if heading.strip()]
        used = [heading for heading in written if column_name(heading) in self._used]
        unused = [heading for heading in written if heading not in used]
        more = f" and {len(unused) - MOST_NAMED} more" * (len(unused) > MOST_NAMED)
        rest = f" Not used: {', '.join(unused[:MOST_NAMED])}{more}." * bool(unused)
        return f"Columns used: {', '.join(used)}.{rest}"
