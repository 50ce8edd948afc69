"""What a query can list: for each table, who took part, how it can end, and how it is told and clipped."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl
from polars import col, lit, when

Who = Callable[[str], pl.Expr]  # from a column of ids to surnames

LEAD_SECONDS, LAG_SECONDS = 4.0, 3.0  # to see it develop, and what came of it
WORDS = {
    "pick_handler": "pick, handler",
    "pick_roller": "pick, screener",
    "post_up": "post-up",
    "spot_up": "spot-up",
    "off_ball_screen": "off-ball screen",
}
_SHOT = col("ending") == "shot"
ENDINGS = {
    "made": _SHOT & (col("points") > 0),
    "missed": _SHOT & (col("points") == 0),
    "free_throws": col("ending") == "free_throws",
    "turnover": col("ending") == "turnover",
    "shot": _SHOT,
    "scored": col("points") > 0,
}
MADE = {"made": col("made"), "missed": ~col("made")}
# Version 0.1.0 had `missed` alone.
OPPORTUNITY_OUTCOME = col("outcome").fill_null(
    when("missed").then(lit("missed")).when(~col("missed")).then(lit("taken"))
)


def in_words(value: str) -> str:
    return WORDS.get(value, value.replace("_", " "))


def _words(column: str) -> pl.Expr:
    return col(column).replace(WORDS).str.replace_all("_", " ", literal=True)


def _joined(separator: str, *parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, separator=separator, ignore_nulls=True)


def _one_of(outcome: pl.Expr, *names: str) -> dict[str, pl.Expr]:
    return {name: outcome == name for name in names}


def _action(who: Who, kind: str, handler: str) -> pl.Expr:
    """Such as "Wade–Whiteside pick, over and drop"."""
    second = when(col("screener_coverage").ne_missing(col("coverage"))).then("screener_coverage")
    coverage = _joined(" and ", col("coverage"), second).replace("", None)
    run = _joined("–", who(handler), who("screener_id")) + " " + _words(kind)
    return _joined(
        ", ", when(col(kind) == "closeout").then("closeout on " + who(handler)).otherwise(run), coverage
    )


def _ending(who: Who) -> pl.Expr:
    points = col("points").cast(pl.String)
    what = (
        when(col("ending") == "turnover")
        .then(lit("turnover"))
        .when(col("ending") == "free_throws")
        .then("scores " + points + " at the line")
        .when(col("points") > 0)
        .then("scores " + points)
        .otherwise(lit("misses"))
    )
    return who("player_id").fill_null("Team") + " " + what


def _does(what: str | pl.Expr, column: str = "player_id") -> Callable[[Who], pl.Expr]:
    return lambda who: who(column).fill_null("Team") + " " + what


def _opportunity(who: Who) -> pl.Expr:
    missed = col("missed").fill_null(False)
    return (
        when(col("kind") == "pass")
        .then(
            who("player_id")
            + when(missed).then(" open, not found by " + who("handler_id")).otherwise(lit(" open"))
        )
        .otherwise(
            who("player_id") + when(missed).then(lit(" passes up a shot")).otherwise(lit(" has a good look"))
        )
    )


@dataclass(frozen=True)
class Kind:
    """`roles` names the columns of a role where they are not `<role>_id`. The first is the usual one."""

    singular: str
    text: Callable[[Who], pl.Expr]
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: {"player": ("player_id",)})
    outcomes: Mapping[str, pl.Expr] = field(default_factory=dict)
    detail: Callable[[Who], pl.Expr] = lambda _: lit("")
    start: pl.Expr = col("time") - LEAD_SECONDS
    end: pl.Expr = col("time")  # noqa: RUF009


_FINISHER = {"finisher": ("player_id",), "shooter": ("player_id",)}
_HOLDER = {"handler": ("player_id",)}
_LASTING = col("time") + col("duration").fill_null(0)
_MAKES = when("made").then(lit("makes a ")).otherwise(lit("misses a "))

KINDS = {
    "plays": Kind(
        "play",
        _ending,
        _FINISHER | {"handler": ("action_player_id",)},
        ENDINGS,
        lambda who: _joined(
            " · ", _words("play_type"), _action(who, "action", "action_player_id").replace("", None)
        ),
        start=pl.min_horizontal("start_time", col("time") - LEAD_SECONDS),
    ),
    "possessions": Kind(
        "possession",
        lambda _: (
            when(col("points") > 0)
            .then("Scores " + col("points").cast(pl.String))
            .otherwise(
                col("outcome").replace_strict(
                    {
                        "missed": "Miss",
                        "turnover": "Turnover",
                        "free_throws": "Misses at the line",
                        "period_end": "End of period",
                    },
                    default="Ending not seen",
                )
            )
        ),
        {"on_floor": ("offense_ids",), "defender": ("defense_ids",)},
        _one_of(col("outcome"), "made", "missed", "free_throws", "turnover", "period_end", "cut", "unknown")
        | {"shot": col("outcome").is_in(["made", "missed"]), "scored": ENDINGS["scored"]},
        start=col("start_time"),
        end=col("end_time"),
    ),
    "actions": Kind(
        "action",
        lambda who: _action(who, "kind", "player_id"),
        _HOLDER | {"action_defender": ("defender_id",)},
        ENDINGS,
        end=pl.max_horizontal("play_time", col("time") + LAG_SECONDS),
    ),
    "opportunities": Kind(
        "opportunity",
        _opportunity,
        {"any": ("handler_id", "player_id"), "passer": ("handler_id",), "open": ("player_id",)},
        _one_of(OPPORTUNITY_OUTCOME, "taken", "missed", "matched", "unclear", "interrupted"),
        lambda _: (
            when(col("cost") > 0).then(pl.format("cost {} points", col("cost").round(2))).otherwise(lit(""))
        ),
        end=_LASTING,
    ),
    "shots": Kind(
        "shot",
        _does(_MAKES + when(col("value") == 3).then(lit("three")).otherwise(lit("two"))),
        _FINISHER,
        MADE,
    ),
    "free_throws": Kind("free throw", _does(_MAKES + "free throw"), _FINISHER, MADE),
    "turnovers": Kind(
        "turnover", _does("turnover"), _FINISHER, detail=lambda _: _words("kind").fill_null("")
    ),
    "rebounds": Kind(
        "rebound", _does(when("offensive").then(lit("offensive")).otherwise(lit("defensive")) + " rebound")
    ),
    "fouls": Kind("foul", _does("foul"), detail=lambda _: _words("kind").fill_null("")),
    "touches": Kind(
        "touch",
        _does("has the ball"),
        _HOLDER,
        _one_of(col("outcome"), "pass", "shot", "turnover", "loose_ball", "dead_ball"),
        end=_LASTING,
    ),
    "passes": Kind(
        "pass",
        lambda who: _joined(" to ", who("passer_id") + " passes", who("target_id")),
        {"passer": ("passer_id",)},
        {"completed": col("completed"), "failed": ~col("completed")},
        end=_LASTING,
    ),
    "double_teams": Kind(
        "double team",
        lambda who: who("handler_id") + " doubled, " + who("open_player_id") + " free",
        {"handler": ("handler_id",), "open": ("open_player_id",), "defender": ("defender_ids",)},
        end=_LASTING,
    ),
    "holes": Kind(
        "hole",
        lambda _: lit("A hole in the defense"),
        {"on_floor": ("offense_ids",), "defender": ("defense_ids",)},
        end=col("time") + col("lifetime").fill_null(0),
    ),
}
