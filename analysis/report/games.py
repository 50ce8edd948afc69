"""The list of games, and a page for each: why it ended as it did."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.margins import margins, team_games
from weakside.analysis.report import costliest, players
from weakside.analysis.report.blocks import (
    Block,
    Column,
    Filter,
    Note,
    Page,
    Section,
    Stat,
    Stats,
    Table,
    number,
)
from weakside.analysis.report.box_scores import box_scores, players_table, totals_table
from weakside.analysis.report.margin import game_margin, part_columns
from weakside.analysis.report.names import GAME, of_game
from weakside.analysis.report.shot_maps import shot_map, tracked_shots
from weakside.analysis.tables.read import Analysis

WHOLE_GAME = 0.95  # of the clock
LISTED = 4  # of each fault
NO_PLAY = Note("No live play was found in this tracking.")
OLD = "stored by version 0.1.0, which kept no box score, turnovers or values. Analyse again to get them."


def section(analysis: Analysis) -> Section:
    return Section("Games", "Each game's margin, and the parts that add up to it.", [results_table(analysis)])


def results_table(analysis: Analysis, last: int | None = None) -> Table:
    rows = _results(analysis)
    columns = [
        GAME,
        Column("game_id", "Id"),
        Column("result", "Score"),
        Column("leader", "Ahead"),
        Column("margin", "By", "d", plays={"where": "points>0"}),
        *part_columns(),
    ]
    title = f"The last {last} games" if last and last < len(rows) else "All games"
    caption = "The parts are for the team ahead, in points. Games are in order of their ids."
    return Table("results", title, rows.tail(last or len(rows)), columns, caption, plays=of_game)


@lru_cache(maxsize=1)
def _results(analysis: Analysis) -> pl.DataFrame:
    teams = team_games(analysis).with_columns(
        result=pl.format("{}–{}", pl.last("score"), pl.first("score")).over("game_id")
    )
    ahead = teams.sort("margin", descending=True, maintain_order=True).unique("game_id", keep="first")
    leader = pl.when(pl.col("margin") > 0).then("abbreviation").when(margin=0).then(pl.lit("Level"))
    rows = ahead.select("game_id", "result", leader.alias("leader"), "^.*margin$")
    return analysis.titles.join(rows, on="game_id").sort("game_id")


def page(analysis: Analysis, game_id: str) -> Page:
    teams, game = team_games(analysis).filter(game_id=game_id), analysis.games.filter(game_id=game_id)
    home, away = teams.to_dicts()
    title, kicker = f"{away['team']} at {home['team']}", f"Game {game_id}"
    if teams["points"].count() == 0:
        return Page(title, [Section("The game", "", [NO_PLAY])], kicker)

    lead: list[Block] = [Note(f"This game was {OLD}")]
    if home["score"] is not None:
        title = f"{away['team']} {away['score']} at {home['team']} {home['score']}"
        box = box_scores(analysis).filter(game_id=game_id)
        parts = margins(analysis).filter(game_id=game_id, team_id=home["team_id"])
        sides = (box.filter(team_id=team["team_id"]) for team in (away, home))
        lead = [game_margin(parts, away, home, " ".join(cautions(game))), totals_table(box, away, home)]
        lead += [players_table(rows) for rows in sides if len(rows)]
    else:
        lead += map(Note, cautions(game))

    costs: list[Block] = []
    maps: list[Block] = []
    plays, shots = (rows(analysis).filter(game_id=game_id) for rows in (costliest.costliest, tracked_shots))
    for team in (away, home):
        own, theirs = pl.col("team_id") == team["team_id"], {"game": game_id, "team": team["team_id"]}
        costs += [figures(teams.filter(own), theirs, team["team"]), costliest.clips(plays.filter(own))]
        maps += shot_map(analysis, shots.filter(own), team["team"], theirs)
    if len(plays):
        costs.append(costliest.table(plays, LISTED, with_game=False))
    return Page(
        title,
        [
            Section("Where the margin came from", "", lead),
            Section(
                "What each offense gave away", f"{costliest.PRICES} {costliest.KEY}" * bool(len(plays)), costs
            ),
            Section("Players", players.INTRO, [players.game_table(analysis, game_id)]),
            *[Section("Shots", "", maps)] * bool(maps),
        ],
        kicker,
    )


def figures(games: pl.DataFrame, plays: Filter, title: str) -> Stats:
    """A team's figures in a game, or their means over several rows of `team_games`."""
    scored = games.drop_nulls("score")  # a game of version 0.1.0 has only the points that were tracked
    counted = scored.with_columns(points="score") if len(scored) else games
    means = counted.select(pl.col("points", "field_points", "shots", "expected").mean()).row(0, named=True)
    rated, possessions = games.select(pl.sum("rated", "possessions")).row(0)

    def each(name: str) -> str:
        return number(means[name], ".1f" if len(counted) > 1 else ".0f")

    rating = f"{number(100 * rated / possessions if possessions else None, '.0f')} per 100 possessions"
    points = "points" if len(scored) else "points in the tracked play"
    expected = f"{number(means['expected'] or None, '.1f')} expected"
    stats = [
        Stat(each("points"), points, rating, {**plays, "where": "points>0"}),
        Stat(each("field_points"), f"from {each('shots')} shots", expected, {**plays, "of": "shots"}),
    ]
    return Stats([*stats, *costliest.cost_stats(games, plays)], title)


def cautions(games: pl.DataFrame) -> list[str]:
    """What a reader must know of these rows of `games`."""
    found = games["caveat"].drop_nulls().unique().sort().to_list()
    without = games["log_shots_matched"].null_count()
    coverage = games.select(pl.mean("coverage")).item()
    if coverage is not None and coverage < WHOLE_GAME:
        rest = "the rest is not counted" if without == len(games) else "only the scorer counts the rest"
        found.append(f"The tracking covers {coverage:.0%} of the game clock; {rest}.")
    if without:
        which = "There is" if without == len(games) else f"For {without} of the games there is"
        found.append(f"{which} no play-by-play, so makes and points were read from the ball's track.")
    return found
