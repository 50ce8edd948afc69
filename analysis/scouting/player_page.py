"""A regular's page: how he scores, with whom, and how he is scored on."""

from collections.abc import Sequence

from polars import col

from weakside.analysis.report.blocks import Block, CourtMap, Section, Stat, Stats, Table, number
from weakside.analysis.report.shot_maps import marks_of
from weakside.analysis.scouting.blocks import (
    YIELD,
    Cell,
    Keys,
    count,
    mean,
    percent,
    points,
    share,
    size,
    table,
    text,
    yields,
)
from weakside.analysis.scouting.evidence import Comparison
from weakside.analysis.scouting.keys import about_player, key_of
from weakside.analysis.scouting.leading_plays import LeadingPlays
from weakside.analysis.scouting.tallies import Group, Rows, Tally
from weakside.analysis.scouting.team import Regular, Scouted
from weakside.analysis.scouting.team_tables import league_column
from weakside.analysis.scouting.words import COVERAGES, TYPES, capital
from weakside.analysis.words import counted

MOST_PARTNERS = 5
MOST_KEYS = 4


def player_section(
    team: Scouted, man: Regular, supported: Sequence[Comparison], leading: LeadingPlays
) -> Section:
    keys = [key_of(team, each) for each in about_player(supported, man.id)[:MOST_KEYS]]
    note = (
        ""
        if keys
        else "Cannot tell: nothing that he yields or allows differs from the usual by more than luck."
    )
    types = team.offense.plays.own.under({"player_id": man.id}, "play_type")
    usual = [(TYPES[kind].label, tally) for (kind,), tally in types.items() if kind in TYPES]
    blocks: list[Block] = [
        _figures(team, man),
        Keys(keys, note),
        _types(
            team,
            "play_types",
            "How he scores",
            team.offense.plays.own.only(player_id=man.id),
            team.offense.plays.league,
        ),
        _shot_map(team, man.id),
        _shooting(team, man.id),
        _picks(team, man.id),
        _types(
            team,
            "guarded",
            "What his man runs at him",
            team.defense.plays.own.only(defender_id=man.id),
            team.defense.plays.league,
        ),
        _coverages(team, man.id),
        leading.clips([(label, tally.plays, True) for label, tally in usual[:3]], "His leading plays"),
    ]
    roster = team.analysis.table("players").filter(player_id=man.id, team_id=team.id)
    jersey, position, height = (roster[name].drop_nulls().last() for name in ("jersey", "position", "height"))
    about = [f"#{jersey!s}" if jersey else "", str(position or "")]
    about += ["{} ft {} in".format(*divmod(round(height), 12))] if isinstance(height, float) else []
    shown = [block for block in blocks if not isinstance(block, Table) or len(block.rows)]
    return Section(team.analysis.player_names[man.id], " · ".join(filter(None, [team.name, *about])), shown)


def _figures(team: Scouted, man: Regular) -> Stats:
    on_floor = {"of": "possessions", "team": team.id, "telling": True, "lineup": [man.id]}
    stats = [Stat(f"{man.offense:,}", "Possessions on offense", "Tracked, with him on the floor", on_floor)]
    if (his := team.offense.plays.own.by("player_id").get((man.id,))) and man.offense:
        usual = team.offense.plays.league.whole
        stats += [
            Stat(
                f"{100 * his.size / man.offense:.1f}",
                "Plays that he ends, per 100",
                f"{his.size:,} in {counted(his.games, 'game')}",
                his.plays,
            ),
            Stat(
                f"{his.points:.2f}",
                "Points a play",
                f"{capital(team.league)} {number(usual and usual.points, '.2f')}",
                his.plays,
            ),
            Stat(f"{his.worth:.2f}", "Luck-free", f"±{2 * his.worth_error:.2f}", his.plays),
        ]
    return Stats(stats)


def _types(team: Scouted, name: str, title: str, his: Rows, league: Rows) -> Table:
    rows = [
        [Cell(TYPES[kind].label), share(tally), *yields(tally), points(league.by("play_type").get((kind,)))]
        for (kind,), tally in his.by("play_type").items()
        if kind in TYPES
    ]
    columns = [text("type", "Play"), percent("share", "Share"), *YIELD, league_column(team, "league", ".2f")]
    return table(name, title, columns, rows)


def _shot_map(team: Scouted, id: str) -> CourtMap:
    his = team.offense.shots.own.only(player_id=id)
    spots = his.frame.with_columns(
        expected="worth",
        shape=(col("points") > 0).replace_strict({True: "dot", False: "ring"}),
        tip=col("points").cast(str) + " points",
    )
    summary = f"{counted(len(spots), 'shot')} tracked"
    return CourtMap(
        "Where he shoots", team.analysis.court, marks_of(team.analysis, spots), summary, plays=his.plays
    )


def _shooting(team: Scouted, id: str) -> Table:
    kinds: dict[str, dict[str, object]] = {
        "At the rim": {"rim": True},
        "Other twos": {"rim": False, "value": 2},
        "Open threes": {"value": 3, "open": True},
        "Other threes": {"value": 3, "open": False},
    }
    rows = []
    for label, which in kinds.items():
        own, league = team.offense.shots.only(**which)
        rows.append([Cell(label), *yields(own.by("player_id").get((id,))), points(league.whole)])
    columns = [
        text("shot", "Shot"),
        count("shots", "Shots"),
        *YIELD[1:],
        league_column(team, "league", ".2f"),
    ]
    return table("shooting", "His shots", columns, rows, "An open shot has no defender within 6 ft.")


def _picks(team: Scouted, id: str) -> Table:
    picks = team.offense.plays.own.only(action="pick")
    pairs = [
        (pair, tally) for pair, tally in picks.by("action_player_id", "screener_id").items() if id in pair
    ]
    rows = [
        [Cell("–".join(team.surnames[man] for man in pair)), *yields(tally)]
        for pair, tally in pairs[:MOST_PARTNERS]
    ]
    columns = [text("pair", "Handler–screener"), *YIELD]
    return table("picks", "His picks", columns, rows, "The plays that each pick led to, whoever finished.")


def _coverages(team: Scouted, id: str) -> Table:
    """Of the picks that he used, and of those in which he defended."""
    offense, defense = (end.plays.own.only(action="pick") for end in (team.offense, team.defense))
    rows = []
    for name, words in COVERAGES.items():
        role = "screener_defender_id" if words.column == "screener_coverage" else "action_defender_id"
        group: Group = (id, name)
        both: list[Tally | None] = [
            offense.by("action_player_id", words.column).get(group),
            defense.by(role, words.column).get(group),
        ]
        if any(both):
            rows.append(
                [Cell(capital(name)), *(cell for tally in both for cell in (size(tally), points(tally)))]
            )
    columns = [
        text("coverage", "Coverage"),
        count("plays", "As the handler"),
        YIELD[1],
        count("defended", "As a defender"),
    ]
    return table("coverages", "Picks, by coverage", [*columns, mean("allowed", "Points allowed")], rows)
