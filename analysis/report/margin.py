"""Where the margin came from: the points account of one team less that of the other."""

from collections.abc import Mapping, Sequence

import polars as pl

from weakside.analysis.measures.margins import PARTS
from weakside.analysis.measures.points_account import label_of
from weakside.analysis.possessions import PLAYED_OUT
from weakside.analysis.report.blocks import Bar, Bars, Column, Filter, Row, number
from weakside.analysis.words import counted

LEAST_RANGE = 10.0  # points across the picture, so that an even game looks even
NOTABLE = 1.0  # points
PLAYED: Filter = {"of": "possessions", "outcome": PLAYED_OUT}
TRACKED_SHOTS: Filter = {"of": "shots", "where": "p_make!=null"}
# What each part counts, and where those plays are.
COUNTED: Mapping[str, tuple[str, Filter]] = {
    "possessions": ("possessions", PLAYED),
    "turnovers": ("lost", {"of": "turnovers"}),
    "shot_quality": ("shots", TRACKED_SHOTS),
    "shot_making": ("shots", TRACKED_SHOTS),
    "second_chances": ("plays", {"of": "rebounds", "where": "offensive=true"}),
    "free_throws": ("taken", {"of": "free_throws"}),
    "not_tracked": ("shots", {"of": "shots", "where": "p_make=null"}),
}
ASIDE = ("possessions", "not_tracked")  # they close the sum, and are nothing that a team did well
MEANING = (
    "The parts add up to the margin. Shot quality is what the shots were worth as they left the hand; shot "
    "making is what they scored beyond that, which over a few games is mostly luck."
)


def game_margin(parts: pl.DataFrame, away: Row, home: Row, source: str) -> Bars:
    """`parts` are the home team's rows of `margins`."""

    def side(margin: float) -> Row:
        return home if margin > 0 else away

    def bar(part: Row) -> Bar:
        noun, plays = COUNTED[part["part"]]
        size = number(abs(part["margin"]), "+.1f")
        return Bar(
            label_of(part["part"]),
            part["margin"],
            f"{side(part['margin'])['abbreviation']} {size}" if float(size) else "even",
            f"{part['count_against']} v {part['count']} {noun}",
            plays={"game": home["game_id"], **plays},
            muted=part["part"] in ASIDE,
        )

    rows, lead = _largest_first(parts), home["margin"]
    own = [row for row in rows if row["part"] not in ASIDE and abs(row["margin"]) >= NOTABLE]
    edges = []
    for team in (home, away) if lead >= 0 else (away, home):
        if best := next((row for row in own if side(row["margin"]) is team), None):
            part = label_of(best["part"]).lower()
            edges.append(f"{team['abbreviation']} gained most on {part}, {abs(best['margin']):.1f} points.")
    return Bars(
        f"{side(lead)['team']} by {abs(lead)}" if lead else "Level",
        [bar(row) for row in rows],
        f"{MEANING} {source}",
        " ".join(edges),
        (away["abbreviation"], home["abbreviation"]),
        LEAST_RANGE,
    )


def team_margin(parts: pl.DataFrame, games: Sequence[str], team: Row) -> Bars:
    """`parts` are a team's means of `margins`."""
    bars = [
        Bar(
            label_of(row["part"]),
            row["margin"],
            number(row["margin"], "+.1f"),
            f"{row['count']:.1f} {COUNTED[row['part']][0]} to their {row['count_against']:.1f}",
            plays={"game": games, **COUNTED[row["part"]][1]},
            muted=row["part"] in ASIDE,
        )
        for row in _largest_first(parts)
    ]
    return Bars(
        f"{number(parts['margin'].sum(), '+.1f')} a game",
        bars,
        MEANING,
        f"Its points less its opponents', over {counted(len(games), 'game')}.",
        ("Opponents", team["abbreviation"]),
        LEAST_RANGE,
    )


def part_columns() -> list[Column]:
    """For a table with the `_margin` columns of `team_games`."""
    return [
        Column(f"{part}_margin", label_of(part), "+.1f", plays=COUNTED[part][1])
        for part in sorted(PARTS, key=lambda part: part in ASIDE)
    ]


def _largest_first(parts: pl.DataFrame) -> list[Row]:
    rows: list[Row] = [
        row for row in parts.to_dicts() if row["margin"] or row["count"] or row["count_against"]
    ]
    return sorted(rows, key=lambda row: (row["part"] in ASIDE, -abs(row["margin"])))
