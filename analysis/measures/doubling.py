"""The double-team study of "The Advantage of Doubling", from an analysis folder."""

from typing import NamedTuple

import polars as pl

from weakside.analysis.measures.double_windows import double_windows
from weakside.analysis.tables.read import Analysis
from weakside.engine.matchup import CourtName
from weakside.kernels.court import COURTS

POSSESSION = ["game_id", "possession"]
ENDINGS = ("Two made", "Two missed", "Three made", "Three missed", "Free throws", "Turnover")
KEPT, LOST = "Dribbled out", "Lost the ball"
RESPONSES = {"pass": "Passed", "shot": "Shot", "turnover": LOST, "loose_ball": LOST, "dead_ball": "Whistle"}
PERIMETER = 15.0  # ft from the hoop, as in the paper
RESPONSE_SECONDS = 0.7  # after the last doubled tick: a touch that lasts longer has escaped it


class Doubling(NamedTuple):
    """All that the study needs of each tick, which is little enough to hold for a season."""

    possessions: pl.DataFrame  # see `half_court_possessions`
    doubles: pl.DataFrame
    handlers: pl.DataFrame  # each one's `seconds`, and how many were `observed`, `advised` and `preferred`
    left_open: pl.DataFrame
    validated: pl.DataFrame


def study(analysis: Analysis) -> Doubling:
    def of(games: Analysis) -> Doubling:
        seconds = advised_seconds(games)
        possessions = half_court_possessions(games, seconds)
        return Doubling(
            possessions.select(
                *POSSESSION,
                "team_id",
                "defense_id",
                "offense_ids",
                "points",
                "doubled",
                "ending",
                "q",
                "q_best",
            ),
            double_teams(games, possessions),
            seconds.group_by("handler_id").agg(
                seconds=pl.len(),
                observed=pl.sum("doubled"),
                advised=(pl.col("double_advice") == "double").sum(),
                preferred=(pl.col("q_best") > pl.col("double_q_stay")).sum(),
            ),
            _left_open(games, seconds, analysis.court),
            seconds.select(pl.col("double_validated").all()),
        )

    found = Doubling(*map(pl.concat, zip(*map(of, analysis.batches("Reading double teams")), strict=True)))
    return found._replace(doubles=found.doubles.sort("time", maintain_order=True))


def _left_open(analysis: Analysis, seconds: pl.DataFrame, court: CourtName) -> pl.DataFrame:
    """In doubles on the perimeter, where the open man stood, and the man whom the model would have left."""
    reach = ((pl.col("ball_x") + COURTS[court].hoop_x) ** 2 + pl.col("ball_y") ** 2).sqrt()
    men = seconds.filter("doubled", pl.col("double_leave_id").is_not_null(), reach >= PERIMETER).unpivot(
        ["doubling_open_player_id", "double_leave_id"],
        index=["game_id", "time", "ball_y"],
        value_name="player_id",
    )
    keys = ["game_id", "time", "player_id"]
    positions = analysis.scan("positions").filter(pl.col("time").is_in(men["time"].implode()))
    return positions.select(*keys, "x", "y").collect().join(men, on=keys)


def advised_seconds(analysis: Analysis) -> pl.DataFrame:
    """Each second of advice to the defense, with what it did and `q`, the value of that."""
    ticks = analysis.scan("ticks").select(
        *POSSESSION,
        *("team_id", "time", "handler_id", "ball_x", "ball_y", "^doubl(e|ing)_.*$"),
        due=pl.col("double_advice").is_not_null(),
    )
    # Only what a window needs is read: the start of each, and the ticks of possessions with a double.
    doubled = pl.col("doubling_open_player_id").is_not_null()
    ticks = ticks.filter(pl.col("due") | doubled.any().over(POSSESSION)).sort("game_id", "time")
    seconds = double_windows(ticks.collect().lazy()).collect()
    return analysis.with_defense(seconds).with_columns(
        doubled=doubled,
        q=pl.coalesce("doubling_q", "double_q_stay"),
        q_best=pl.max_horizontal("double_q_stay", "double_q_double"),
    )


def half_court_possessions(analysis: Analysis, seconds: pl.DataFrame) -> pl.DataFrame:
    """Those whose end is known, with their `ending`, whether they were `doubled`, and their mean Qs."""
    last_shots = analysis.table("shots").group_by(POSSESSION).agg(pl.col("value").last())
    doubled = analysis.table("double_teams").select(POSSESSION).unique().with_columns(doubled=True)
    outcome, kind = pl.col("outcome"), pl.col("value").replace_strict({2: "Two ", 3: "Three "}, default=None)
    others = outcome.replace_strict({"free_throws": "Free throws", "turnover": "Turnover"}, default=None)
    return (
        analysis.with_defense(analysis.table("possessions"))
        .filter(~outcome.is_in(["cut", "unknown"]))
        .join(seconds.group_by(POSSESSION).agg(pl.mean("q", "q_best")), on=POSSESSION, maintain_order="left")
        .join(last_shots, on=POSSESSION, how="left", maintain_order="left")
        .join(doubled, on=POSSESSION, how="left", maintain_order="left")
        .with_columns(
            pl.col("doubled").fill_null(False),
            ending=pl.when(outcome.is_in(["made", "missed"])).then(kind + outcome).otherwise(others),
        )
    )


def double_teams(analysis: Analysis, possessions: pl.DataFrame) -> pl.DataFrame:
    """Each double in `possessions`, with the handler's `response` and how the possession ended."""
    touches = analysis.table("touches").select(
        *POSSESSION, "time", "outcome", handler_id="player_id", over=pl.col("time") + pl.col("duration")
    )
    escaped = pl.col("over") > pl.col("time") + pl.col("duration") + RESPONSE_SECONDS
    response = pl.col("outcome").replace_strict(RESPONSES, default=None)
    return (
        analysis.table("double_teams")
        .sort("time")
        .join_asof(touches.sort("time"), on="time", by=[*POSSESSION, "handler_id"], check_sortedness=False)
        .with_columns(response=pl.when(escaped).then(pl.lit(KEPT)).otherwise(response))
        .join(possessions.select(*POSSESSION, "defense_id", "ending", "points"), on=POSSESSION)
    )


def by_handler(doubles: pl.DataFrame, possessions: pl.DataFrame) -> pl.DataFrame:
    """His team's points per possession when he was doubled, and in his other possessions on the floor."""
    faced = doubles.select(*POSSESSION, "points", "handler_id", faced=True)
    played = possessions.select(*POSSESSION, "points", handler_id="offense_ids", faced=False)
    points, was = pl.col("points"), pl.col("faced")
    return (
        pl.concat([faced, played.explode("handler_id")])
        .unique([*POSSESSION, "handler_id"], keep="first")
        .group_by("handler_id")
        .agg(doubles=was.sum(), doubled=points.filter(was).mean(), otherwise=points.filter(~was).mean())
        .filter(pl.col("doubles") > 0)
        .with_columns(change=pl.col("doubled") - pl.col("otherwise"))
        .sort("doubles", "handler_id", descending=[True, False])
    )


def by_pair(doubles: pl.DataFrame) -> pl.DataFrame:
    ending, pair = pl.col("ending"), pl.col("defender_ids").list
    return (
        doubles.with_columns(first_id=pair.first(), second_id=pair.last())
        .unique([*POSSESSION, "first_id", "second_id"])
        .group_by("defense_id", "first_id", "second_id")
        .agg(
            doubles=pl.len(),
            conceded=pl.mean("points"),
            baskets=ending.str.ends_with("made").mean(),
            turnovers=(ending == "Turnover").mean(),
            fouls=(ending == "Free throws").mean(),
        )
        .sort("doubles", "first_id", "second_id", descending=[True, False, False])
    )


def by_defense(possessions: pl.DataFrame) -> pl.DataFrame:
    """How often each team doubles and what it concedes, with its mean Q as played and at best."""
    points, doubled = pl.col("points"), pl.col("doubled")
    return (
        possessions.group_by("defense_id")
        .agg(
            pl.mean("q", "q_best"),
            possessions=pl.len(),
            rate=doubled.mean(),
            conceded=points.mean(),
            doubled=points.filter(doubled).mean(),
            otherwise=points.filter(~doubled).mean(),
        )
        .sort("possessions", "defense_id", descending=[True, False])
    )


def winning(analysis: Analysis) -> pl.DataFrame:
    """The share of its games in which each team outscored the other, over the possessions tracked."""
    scores = analysis.table("possessions").group_by("game_id", "team_id").agg(pl.sum("points"))
    margin = 2 * pl.col("points") - pl.sum("points").over("game_id")
    return scores.with_columns(won=(margin.sign() + 1) / 2).group_by(defense_id="team_id").agg(pl.mean("won"))
