"""From the tables of an analysis to plays, as sequences of half-second steps.

A play runs from gaining the ball, or from an offensive rebound, to the first shot, turnover or trip to the
line. One whose end was not seen is left out.
"""

import math
from typing import NamedTuple

import polars as pl
import polars.selectors as cs
from polars import col

from weakside.analysis.measures.ratings import Scan, rating_counts
from weakside.analysis.tables.read import Source, analysis_of
from weakside.analysis.whatif.states import (
    ARC_THREE,
    CONTESTED_WITHIN,
    CORNER_THREE,
    HEAVE,
    HEAVE_BEGINS,
    MIDRANGE,
    PAINT,
    RIM,
    RIM_ENDS,
    SHOT_CLOCK,
    STEP_SECONDS,
    STEPS,
)
from weakside.kernels.court import COURTS, Court
from weakside.kernels.whatif.simulator import FOULED, KEEP, PASS, SHOOT, TURNOVER

POSSESSION = ["game_id", "possession"]
PLAY = [*POSSESSION, "play"]
CHANCE = [*POSSESSION, "chance"]
TICK = ["game_id", "tick_time"]
NEAREST_TICK = 1.0  # seconds; a step with no tick this near has no state
CLOCK_READINGS = 7
LONGEST_LAPSE = 6  # steps


class Plays(NamedTuple):
    """All that the model needs of some games.

    `steps` has game_id, team_id, player_id, step, spot, action and `first` (of its play); for a pass,
    receiver_id and `lapse`; for a shot, `made`; and `trip_points` where the play ended at the line.
    """

    steps: pl.DataFrame
    players: pl.DataFrame
    games: pl.DataFrame
    ratings: pl.DataFrame

    @classmethod
    def of(cls, scan: Scan) -> "Plays":
        """`scan` gives a table by its name."""
        steps = _with_actions(_with_states(_moments(scan), scan))
        return cls(steps, scan("players").collect(), scan("games").collect(), rating_counts(scan))

    @classmethod
    def joined(cls, parts: list["Plays"]) -> "Plays":
        return cls(*(pl.concat(tables, how="diagonal_relaxed") for tables in zip(*parts, strict=True)))

    def only(self, game_ids: list[str]) -> "Plays":
        return Plays(*(table.filter(col("game_id").is_in(game_ids)) for table in self))


def read_plays(source: Source) -> Plays:
    """The plays of an analysis folder."""
    return Plays.joined([Plays.of(games.scan) for games in analysis_of(source).batches("Reading the plays")])


def _moments(scan: Scan) -> pl.DataFrame:
    """When each step was and whose, with how its play ended."""
    # Steps are counted back from a touch's end, so that the last falls on the release.
    count = (col("duration") / STEP_SECONDS).round().clip(1, STEPS).cast(pl.Int32)
    held = (
        scan("touches")
        .filter(col("duration").is_not_null())
        .with_columns(back=pl.int_ranges((col("outcome") == "shot").cast(pl.Int32), count))
        .explode("back", empty_as_null=False)
        .select(
            *CHANCE, "team_id", "player_id", time=col("time") + col("duration") - col("back") * STEP_SECONDS
        )
    )
    possessions = (
        scan("possessions")
        .filter(col("ending_tracked").fill_null(True))
        .join(scan("shots").filter(col("x").is_null()), on=POSSESSION, how="anti")
        .select(*POSSESSION, "outcome", "points")
    )
    is_shot = col("value").is_not_null()
    return (
        pl.concat([held, _shots(scan("shots").join(possessions, on=POSSESSION))], how="diagonal")
        .sort(*POSSESSION, "time", "value")
        .join(possessions, on=POSSESSION, maintain_order="left")
        .with_columns(play=(is_shot.cum_sum() - is_shot).over(POSSESSION))
        .with_columns(
            ending=pl.when(is_shot.any().over(PLAY))
            .then(SHOOT)
            .otherwise(
                col("outcome").replace_strict({"free_throws": FOULED, "turnover": TURNOVER}, default=None)
            ),
            trip_points=(col("points") - (col("value") * col("made")).sum().over(POSSESSION)).clip(0, 3),
        )
        .filter(col("ending").is_not_null())
        .collect()
    )


def _shots(shots: pl.LazyFrame) -> pl.LazyFrame:
    """`made` becomes null for a shot that drew a foul: the scorer has none, but tracking may."""
    is_last = col("time") == col("time").max().over(POSSESSION)
    fouled = (
        is_last & (col("outcome") == "free_throws") & (col("outcome_source") == "tracking") & ~col("made")
    )
    return shots.select(
        *CHANCE, "team_id", "player_id", "time", "x", "y", "value", made=pl.when(~fouled).then("made")
    )


def _clocks(scan: Scan) -> pl.DataFrame:
    """The time left to shoot at each tick.

    Feeds reset the shot clock before a release, or leave it blank, so it is read as a countdown to when the
    last few readings say it will expire. Near a period's end the game clock takes its place.
    """
    elapsed = pl.when(col("game_clock").is_null().any()).then("time").otherwise(-col("game_clock"))
    said = (col("shot_clock") + elapsed).rolling_median(CLOCK_READINGS, min_samples=1)
    expiry = pl.coalesce(said.forward_fill(), said.backward_fill(), elapsed.min() + SHOT_CLOCK)
    left = pl.min_horizontal((expiry - elapsed).over(CHANCE), "game_clock")
    return (
        scan("ticks")
        .select(*CHANCE, "time", "game_clock", "shot_clock")
        .sort("game_id", "time")
        .select(*CHANCE, tick_time="time", left=left)
        .collect()
    )


def _with_states(moments: pl.DataFrame, scan: Scan) -> pl.DataFrame:
    timed = moments.with_row_index().join_asof(
        _clocks(scan),
        left_on="time",
        right_on="tick_time",
        by=CHANCE,
        strategy="nearest",
        tolerance=NEAREST_TICK,
        check_sortedness=False,
    )
    ticks = timed.select(TICK).drop_nulls().unique().with_row_index("tick")
    # Whole numbers join much faster than a game's id and a time do.
    timed = timed.join(ticks, on=TICK, how="left", maintain_order="left")
    positions = (
        scan("positions")
        .select("game_id", "player_id", "is_offense", "x", "y", tick_time="time")
        .join(ticks.lazy(), on=TICK)
        .drop(TICK)
        .collect(engine="streaming")
    )
    defenders = positions.filter(~col("is_offense")).select("tick", to_x="x", to_y="y")
    room = ((col("to_x") - col("x")) ** 2 + (col("to_y") - col("y")) ** 2).min().sqrt()
    places = (
        timed.select("index", "tick", "player_id")
        .join(positions.drop("is_offense"), on=["tick", "player_id"])
        .drop("player_id")
        .join(defenders, on="tick")
        .group_by("index")
        .agg(room=room, held_x=col("x").first(), held_y=col("y").first())
    )
    x, y, is_three = pl.coalesce("x", "held_x"), pl.coalesce("y", "held_y"), col("value") == 3
    region = pl.coalesce(
        pl.when(col("court") == name).then(_region_at(court, x, y, is_three))
        for name, court in COURTS.items()
    )
    contested = col("room") < col("region").replace_strict(dict(enumerate(CONTESTED_WITHIN)))
    left = col("left") + col("tick_time") - col("time")
    return (
        timed.join(places, on="index", maintain_order="left")
        .join(scan("games").select("game_id", "court").collect(), on="game_id", maintain_order="left")
        .with_columns(region=region)
        .with_columns(
            spot=2 * col("region") + contested, step=(left // STEP_SECONDS).clip(0, STEPS - 1).cast(int)
        )
        # A shot with no state would leave its play without an end.
        .filter((col("ending") != SHOOT) | col("value").is_not_null().any().over(PLAY))
    )


def _region_at(court: Court, x: pl.Expr, y: pl.Expr, is_three: pl.Expr) -> pl.Expr:
    """The region of a place in the attack frame. `is_three`, unless null, overrules the line."""
    out, across = x + court.hoop_x, y.abs()
    distance = (out**2 + across**2).sqrt()
    corner_depth = math.sqrt(court.arc_radius**2 - court.corner_y**2)
    three = is_three.fill_null((distance > court.arc_radius) | (across > court.corner_y))
    return (
        pl.when(three & (distance > HEAVE_BEGINS))
        .then(HEAVE)
        .when(three)
        .then(pl.when(out < corner_depth).then(CORNER_THREE).otherwise(ARC_THREE))
        .when(distance < RIM_ENDS)
        .then(RIM)
        .when((across < court.lane_half_width) & (x < -court.free_throw_x))
        .then(PAINT)
        .otherwise(MIDRANGE)
    )


def _with_actions(steps: pl.DataFrame) -> pl.DataFrame:
    lapse = col("step") - col("step").shift(-1)
    jumps = (col("play_number") == col("play_number").shift(-1)) & ~lapse.is_between(-2, LONGEST_LAPSE + 2)
    last = col("play_number").ne_missing(col("play_number").shift(-1))
    passed = ~last & (col("player_id") != col("player_id").shift(-1))
    at_line = last & (col("ending") != TURNOVER) & col("made").is_null()
    # Tracking seldom shows a shot that drew a foul as a shot, but near the hoop that is what most fouls are.
    ending = pl.when(at_line & (col("region") <= PAINT)).then(SHOOT).otherwise("ending")
    move = col("spot").shift(-1) + pl.when(passed).then(PASS).otherwise(KEEP)
    return (
        steps.with_columns(play_number=pl.struct(PLAY).rle_id())
        # The model's clock only runs down, so where the real one jumps, the play starts again.
        .filter(jumps.fill_null(False).cum_sum(reverse=True).over("play_number") == 0)
        # Nor does it stand still, as a real one does before it is started.
        .filter(last | (lapse > 0) | (passed & (col("step") > 0)))
        .select(
            "game_id",
            "team_id",
            "player_id",
            "step",
            "spot",
            "made",
            first=col("play_number").is_first_distinct(),
            action=pl.when(last).then(ending).otherwise(move),
            receiver_id=pl.when(passed).then(col("player_id").shift(-1)),
            lapse=pl.when(passed).then(lapse.clip(1, LONGEST_LAPSE)),
            trip_points=pl.when(at_line).then("trip_points"),
        )
        .cast({cs.integer(): pl.Int16, pl.String: pl.Categorical})  # a season has millions
    )
