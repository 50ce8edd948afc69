"""Teams by their margin and at each end of the floor, and a page for each."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.costly_plays import telling
from weakside.analysis.measures.margins import margins, team_games
from weakside.analysis.measures.points_added import player_games
from weakside.analysis.measures.repeats import Repeats, agreements, halves
from weakside.analysis.measures.team_rates import ledger, rate_repeats, rates
from weakside.analysis.report import costliest, games, lineups, players
from weakside.analysis.report.blocks import Block, Column, Filter, Note, Page, Row, Section, Table
from weakside.analysis.report.margin import MEANING, PLAYED, TRACKED_SHOTS, part_columns, team_margin
from weakside.analysis.report.names import GAME, of_game, team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.report.shot_maps import missed_map, shot_map, tracked_shots
from weakside.analysis.tables.read import Analysis

ENOUGH_POSSESSIONS = 250  # with fewer, a team's points per 100 has a standard error over 7
KEYWORDS = {"team_id": "team", "defense_id": "opponent"}  # of a filter, for each end
RATES = [
    Column("possessions", "Possessions", ",d", plays=PLAYED),
    Column("points_per_100", "Points per 100", ".1f", plays=PLAYED),
    Column("expected_per_shot", "Expected per shot", ".2f", plays=TRACKED_SHOTS),
    Column("points_per_shot", "Scored per shot", ".2f", plays={"of": "shots"}),
    Column(
        "opportunities_per_100",
        "Opportunities per 100",
        ".1f",
        plays={"of": "opportunities", "telling": True},
    ),
    Column("left_per_100", "Left by missing them", ".1f", "Points per 100", plays=costliest.PLAYS["missed"]),
    Column(
        "poor_per_100", "Given up by poor shots", ".1f", "Points per 100", plays=costliest.PLAYS["poor_shot"]
    ),
]


@lru_cache(maxsize=2)
def named_rates(analysis: Analysis, end: str) -> pl.DataFrame:
    """The ledger's rates for each team, as offense (`team_id`) or defense (`defense_id`), by name."""
    names = {"team": analysis.team_name(end), "abbreviation": analysis.team_name(end, short=True)}
    # One game is what it is; only a season's table claims to describe teams.
    small = (pl.col("possessions") < ENOUGH_POSSESSIONS) & (len(analysis.games) > 1)
    teams = rates(ledger(analysis), end).with_columns(**names, small_sample=small)
    return teams.select("team", pl.exclude("team")).sort("team", end)


@lru_cache(maxsize=2)
def team_repeats(analysis: Analysis, end: str) -> Repeats:
    return rate_repeats(analysis, ledger(analysis), end)


def end_table(
    analysis: Analysis, name: str, title: str, end: str, columns: list[Column], by: str | None = None
) -> Table:
    teams = named_rates(analysis, end)
    small = f" Teams in italics have fewer than {ENOUGH_POSSESSIONS}." * teams["small_sample"].any()
    table = Table(
        name,
        title,
        teams,
        [team_column(id=end), *columns],
        f"Rates are per 100 possessions.{small}",
        faint="small_sample",
        plays=lambda row: {KEYWORDS[end]: row[end]},
    )
    return ranked(table, team_repeats(analysis, end), "name", by, lowest_first=end == "defense_id")


def section(analysis: Analysis) -> Section | None:
    if ledger(analysis).is_empty():
        return None
    holes = Column("holes_per_100", "Holes per 100", ",.0f", "Those that lasted a second", plays=PLAYED)
    tables = [
        *margins_table(analysis),
        end_table(analysis, "teams", "Offense", "team_id", RATES, "points_per_100"),
        end_table(
            analysis,
            "defense",
            "Defense: what opponents got",
            "defense_id",
            [*RATES, holes],
            "points_per_100",
        ),
    ]
    return Section("Teams", MEANING, tables)


def margins_table(analysis: Analysis) -> list[Table]:
    """None, if no game has a points account."""

    def means(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.group_by("team_id").agg(
            pl.last("team"), pl.col("^.*margin$").mean(), games=pl.len(), game_ids="game_id"
        )

    known = team_games(analysis).drop_nulls("margin")
    if known.is_empty():
        return []
    columns = [
        team_column(),
        Column("games", "Games", "d", plays=None),
        Column("margin", "Margin", "+.1f", plays={"where": "points>0"}),
        *part_columns(),
    ]
    rows = means(known).sort("team", "team_id")
    table = Table("margins", "Margin a game", rows, columns, plays=lambda row: {"game": row["game_ids"]})
    return [ranked(table, agreements(halves(analysis, known, means, ["team_id"])), "name", "margin")]


def page(analysis: Analysis, team_id: str) -> Page:
    played = team_games(analysis).filter(team_id=team_id)
    team, plays = played.row(-1, named=True), {"team": team_id}
    lead: list[Block] = [Note(f"Its games were {games.OLD}", "half")]
    if known := played.drop_nulls("margin")["game_id"].to_list():
        parts = margins(analysis).filter(team_id=team_id).group_by("part", maintain_order=True)
        lead = [team_margin(parts.agg(pl.mean("margin", "count", "count_against")), known, team)]
    costly = costliest.costliest(analysis).filter(team_id=team_id)
    costs: list[Block] = [games.figures(played, plays, "A game"), costliest.clips(costly)]
    squad = players.named_rates(analysis).join(
        player_games(analysis).filter(team_id=team_id), on="player_id", how="semi", maintain_order="left"
    )
    shots = tracked_shots(analysis)
    missed = telling(analysis, analysis.table("opportunities").filter("missed", team_id=team_id))
    maps = [
        *shot_map(analysis, shots.filter(team_id=team_id), "Shots", plays, "third"),
        *shot_map(
            analysis, shots.filter(defense_id=team_id), "Shots conceded", {"opponent": team_id}, "third"
        ),
        missed_map(analysis, missed, plays, "third"),
    ]
    sections = [
        Section("Where the margin came from", "", [*lead, _both_ends(analysis, team_id)]),
        Section(
            "What the offense gave away", f"{costliest.PRICES} {costliest.KEY}" * bool(len(costly)), costs
        ),
        Section("Players", players.INTRO, [players.rates_table(analysis, squad, "Points added")]),
        Section("Games and lineups", "", [_games(analysis, played), lineups.table(analysis, team_id)]),
        Section("Shots", "", maps),
    ]
    return Page(team["team"], sections, "Team")


def _both_ends(analysis: Analysis, team_id: str) -> Table:
    ends = {
        end: next(iter(named_rates(analysis, end).filter(pl.col(end) == team_id).to_dicts()), {})
        for end in KEYWORDS
    }
    rows = [
        (n, each.label, *(each.show(ends[end].get(each.name)) for end in ends))
        for n, each in enumerate(RATES)
    ]

    def column(end: str, label: str) -> Column:
        def plays(row: Row) -> Filter | None:
            own = RATES[row["rate"]].plays
            return {KEYWORDS[end]: team_id, **own} if isinstance(own, dict) else None

        return Column(end, label, "s", plays=plays)

    table = pl.DataFrame(rows, ["rate", "label", *ends], orient="row")
    columns = [Column("label", ""), column("team_id", "Its offense"), column("defense_id", "Opponents'")]
    caption = "What was left and given up is in points per 100 possessions."
    return Table("ends", "At each end", table, columns, caption, "half", sorts=False)


def _games(analysis: Analysis, played: pl.DataFrame) -> Table:
    rows = played.join(analysis.titles, on="game_id", maintain_order="left")
    columns = [
        GAME,
        Column("game_id", "Id"),
        Column(
            "score",
            "Points",
            "d",
            plays=lambda row: {"game": row["game_id"], "team": row["team_id"], "where": "points>0"},
        ),
        Column("margin", "Margin", "+d", plays={"where": "points>0"}),
        *part_columns(),
    ]
    return Table("games", "Games", rows, columns, plays=of_game)
