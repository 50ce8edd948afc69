"""The plays that cost most, in points of the possession."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.costly_plays import FAULTS, costly_plays, telling
from weakside.analysis.report.blocks import Clip, Clips, Column, Filter, Row, Section, Stat, Table, number
from weakside.analysis.report.court import DEPTH
from weakside.analysis.report.names import GAME, WHEN, WHEN_ORDER, player_column, possession_of, team_column
from weakside.analysis.report.shot_maps import MISSED, missed_map
from weakside.analysis.spots import spot_of
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS

LISTED = 30  # of each fault
BUILD_UP = 1.0  # s of its possession that come before a play that is shown
NAMES = {"missed": "Missed opportunity", "poor_shot": "Poor shot", "turnover": "Turnover"}
PLAYS: dict[str, Filter] = {
    "missed": {**MISSED, "order": "-cost"},
    "poor_shot": {"of": "shots", "where": "cost>0", "telling": True, "order": "-cost"},
    "turnover": {"of": "turnovers", "telling": True, "order": "-cost"},
}
PRICES = (
    "A missed opportunity costs what taking it was worth beyond what followed; a poor shot, what playing "
    "on was worth beyond it; a turnover, all that the possession was worth. Garbage time and heaves are "
    "left out."
)
KEY = "Blue has the ball and orange is open; defenders are rings. The curve is what the possession was worth."


@lru_cache(maxsize=1)
def costliest(analysis: Analysis) -> pl.DataFrame:
    """The costly plays that are fit to show, with names, dearest first. A turnover's clip aims at `let_go`.

    The very dearest are often misread: tracking had only just found the ball, or took a layup for a heave.
    """
    touches = (
        analysis.scan("touches")
        .select("game_id", "possession", "time", let_go=pl.col("time") + pl.col("duration"))
        .collect()
    )
    return (
        costly_plays(analysis)
        .drop_nulls(["possession", "time"])
        .sort("time", maintain_order=True)
        .join_asof(touches.sort("time"), on="time", by=["game_id", "possession"], check_sortedness=False)
        .sort("cost", "game_id", descending=[True, False], maintain_order=True)
        .join(
            analysis.titles.join(analysis.games.select("game_id", "court"), "game_id"),
            "game_id",
            maintain_order="left",
        )
        .join(
            analysis.table("possessions").select("game_id", "possession", "points", "start_time"),
            on=["game_id", "possession"],
            how="left",
            maintain_order="left",
        )
        .filter(
            pl.col("time") - pl.col("start_time") >= BUILD_UP,
            (pl.col("fault") != "poor_shot") | (pl.col("x") < DEPTH - COURTS[analysis.court].half_length),
        )
        .with_columns(
            team=analysis.team_name(short=True),
            handler=analysis.player_name("handler_id"),
            player=pl.when(kind="pass").then(analysis.player_name()),
            what=pl.col("fault").replace(NAMES),
            when=WHEN,
            elapsed=WHEN_ORDER,
        )
    )


def section(analysis: Analysis) -> Section | None:
    plays = costliest(analysis)
    if plays.is_empty():
        return None
    missed = telling(analysis, analysis.table("opportunities").filter("missed"))
    return Section(
        "Costliest plays",
        f"{PRICES} {KEY}",
        [
            clips(plays, 3),
            table(plays, LISTED, with_game=len(analysis.games) > 1),
            missed_map(analysis, missed, {}),
        ],
    )


def clips(plays: pl.DataFrame, each: int = 1, title: str = "") -> Clips:
    """The dearest of each fault."""
    return Clips(
        [_clip(row) for name in FAULTS for row in plays.filter(fault=name).head(each).to_dicts()], title
    )


def table(plays: pl.DataFrame, each: int, with_game: bool) -> Table:
    columns = [
        Column("when", "When", order="elapsed"),
        *[GAME, Column("game_id", "Id")] * with_game,
        team_column(),
        Column("what", "What"),
        player_column("With the ball", "handler_id", "handler"),
        player_column("Open"),
        Column("cost", "Cost", ".2f", "The points of the possession that were given up", bar=True),
        Column("points", "Points scored", "d", "By the possession, in the end"),
    ]
    rows = plays.filter(pl.int_range(pl.len()).over("fault") < each).drop(
        "court", "let_go", "times", "start_time"
    )
    return Table("costliest", f"The {each} dearest of each kind", rows, columns, plays=possession_of)


def cost_stats(games: pl.DataFrame, plays: Filter) -> list[Stat]:
    """What each fault cost, a game, over rows of `team_games`. Nothing if none of them has prices."""
    means = games.select(pl.col("^.*_(cost|count)$").mean()).row(0, named=True)
    words = {
        "missed": ("left by missed opportunities", "{} missed"),
        "poor_shot": ("given up by poor shots", "{} taken"),
        "turnover": ("lost with turnovers", "{}, without garbage time"),
    }
    return [
        Stat(
            number(means[f"{name}_cost"], ".1f"),
            label,
            detail.format(number(means[f"{name}_count"], ".1f" if len(games) > 1 else ".0f")),
            {**plays, **PLAYS[name]},
        )
        for name, (label, detail) in words.items()
        if means[f"{name}_cost"] is not None
    ]


def _clip(play: Row) -> Clip:
    who, cost = play["handler"] or play["team"], f"Cost {play['cost']:.2f}"
    if play["fault"] == "turnover":
        title = f"{who} {'threw it away' if play['kind'] == 'bad_pass' else 'lost the ball'}"
    else:
        where = spot_of(play["court"], play["x"], play["y"]).phrase
        if play["fault"] == "poor_shot":
            title = f"{who} took a poor shot {where}"
        elif play["kind"] == "pass":
            title = f"{who} did not find {play['player']} {where}"
        else:
            title = f"{who} passed up a shot {where}"
        cost += "" if play["points"] is None else f"; it scored\xa0{play['points']}"
    return Clip(
        play["game_id"],
        play["possession"],
        min(play["let_go"] or play["time"], play["time"]) if play["fault"] == "turnover" else play["time"],
        title,
        f"{play['game']} · {play['when']} · {cost}",
        play["handler_id"],
        play["player_id"],
        play["epv"],
        possession_of(play),
    )
