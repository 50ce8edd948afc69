"""The movement behind the clips on a page, as the JSON that player.js animates."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from weakside.analysis.report.blocks import Clip, Clips, Page
from weakside.analysis.tables.read import Analysis

BEFORE, AFTER = 5.0, 4.0  # s: the build-up, and what came of it
POSSESSION = ["game_id", "possession"]


class Track(NamedTuple):
    court: str
    json: str  # times are tenths of a second from the clip's moment, and positions tenths of a foot


def clips_on(page: Page) -> list[Clip]:
    return [clip for block in page.blocks if isinstance(block, Clips) for clip in block.clips]


def tracks_of(analysis: Analysis, clips: Iterable[Clip]) -> dict[Clip, Track]:
    """In one pass over the tables, however many the clips. One with no ticks is left out."""
    of_game = defaultdict(list)
    for clip in dict.fromkeys(clips):
        of_game[clip.game_id].append(clip)
    tracks: dict[Clip, Track] = {}
    for games in analysis.batches("Reading the clips", of_game) if of_game else ():
        own = [clip for game_id in games.games["game_id"] for clip in of_game[game_id]]
        tracks |= _tracks(games, own, analysis.player_name())
    return tracks


def _tracks(analysis: Analysis, distinct: list[Clip], name: pl.Expr) -> dict[Clip, Track]:
    wanted = pl.DataFrame(
        [(each.game_id, each.possession, each.time, each.player_id, each.other_id) for each in distinct],
        {
            "game_id": pl.String,
            "possession": pl.Int64,
            "at": pl.Float64,
            "first": pl.String,
            "second": pl.String,
        },
        orient="row",
    ).with_row_index("clip")

    def around(table: str, *columns: str) -> pl.DataFrame:
        return (
            analysis.scan(table)
            .filter(pl.col("possession").is_in(wanted["possession"].implode()))
            .select(*POSSESSION, "time", *columns)
            .join(wanted.lazy(), on=POSSESSION)
            .with_columns(t=pl.col("time") - pl.col("at"))
            .filter(pl.col("t").is_between(-BEFORE, AFTER))
            .collect(engine="streaming")
            .sort("clip", "t")
        )

    def tenths(*columns: str) -> pl.Expr:
        return (pl.col(columns) * 10).round().cast(pl.Int32, strict=False)

    player = pl.col("player_id")
    role = pl.when("is_offense").then(pl.lit("offense")).otherwise(pl.lit("defense"))
    picked = pl.when(player == pl.col("first")).then(1).when(player == pl.col("second")).then(2).otherwise(0)
    players = (
        around("positions", "player_id", "x", "y", "is_offense")
        .with_columns(role=role, picked=picked)
        .group_by("clip", "game_id", "player_id", "role", "picked")
        .agg(tenths("t", "x", "y"))
        .join(
            analysis.table("players").select("game_id", "player_id", "jersey"),
            ["game_id", "player_id"],
            "left",
        )
        .sort("clip", "picked", "role", "player_id")
        .with_columns(name=name)
        .group_by("clip")
        .agg(players=pl.struct("name", "jersey", "role", "picked", "t", "x", "y"))
    )
    rows = (
        around("ticks", "ball_x", "ball_y", "epv")
        .group_by("clip", "game_id")
        .agg(tenths("t", "ball_x", "ball_y"), pl.col("epv").round(2))
        .join(players, on="clip")
        .join(analysis.games.select("game_id", "court"), on="game_id")
        .select("clip", "court", pl.struct("t", "ball_x", "ball_y", "epv", "players").struct.json_encode())
    )
    return {distinct[index]: Track(court, json) for index, court, json in rows.iter_rows()}
