"""What each action does to space, how long that lasts, and whether the detectors made it up."""

import polars as pl
from sklearn.ensemble import HistGradientBoostingRegressor

from weakside.analysis.measures.bootstrap import by_game, correlation
from weakside.analysis.report.blocks import Block, Column, Note, Section
from weakside.analysis.studies.estimates import COUNT, Row, mean_of, table, with_interval
from weakside.analysis.studies.moments import MOTION_FEATURES, NULL, SCENE_FEATURES

MEASURES = ("probabilistic", "holes", "kinematic", "voronoi", "ball_aware", "earlier", "later")
FEWEST_TO_MATCH = 200  # moments of the null

# Each kind, with the paper's figures for it: probabilistic, kinematic and Voronoi.
KINDS = {
    "pick": ("Pick", 49.8, 70.8, 26.9),
    "drive": ("Drive", 44.2, 60.3, 24.8),
    "off_ball_screen": ("Off-ball screen", 11.7, 4.1, 0.6),
    "isolation": ("Isolation", 9.2, None, None),
    "handoff": ("Handoff", 7.9, 5.3, -20.1),
    "pass": ("Pass", -8.2, -14.8, 1.4),
    "closeout": ("Closeout", -15.6, -14.9, 23.2),
}
kind, coverage, length = pl.col("kind"), pl.col("coverage"), pl.col("length")
pick, screen = kind == "pick", kind == "off_ball_screen"
CONTEXTS = {
    "Pick, over": (pick & (coverage == "over"), 58.6),
    "Pick, switch": (pick & (coverage == "switch"), 35.7),
    "Pick, under": (pick & (coverage == "under"), 29.4),
    "Pick, show": (pick & (pl.col("screener_coverage") == "show"), 58.0),
    "Pick, drop": (pick & (pl.col("screener_coverage") == "drop"), 46.6),
    "Pick, step-up": (pick & (pl.col("location") == "step_up"), 64.6),
    "Pick, middle": (pick & (pl.col("location") == "middle"), 55.5),
    "Pick, wing": (pick & (pl.col("location") == "wing"), 27.3),
    "Off-ball screen, trailed": (screen & (coverage == "trailed"), 18.6),
    "Off-ball screen, whipped": (screen & (coverage == "whipped"), 0.7),
    "Drive off a pick": ((kind == "drive") & (pl.col("from_pick") <= 2), 49.8),
}
PASSES = {
    "Under 12 ft": (length < 12, 2.4),
    "20 to 30 ft": (length.is_between(20, 30), -19.2),
    "Over 30 ft": (length > 30, -21.6),
    "Over 30 ft, into an open corner": ((length > 30) & pl.col("open_corner"), None),
}
SPACE = with_interval("change", "Space", "+.1f")


def paper(name: str = "paper") -> Column:
    return Column(name, "Paper", "+.1f")


def over_null(moments: pl.DataFrame) -> pl.DataFrame:
    return moments.with_columns(pl.col(MEASURES) - pl.col(MEASURES).filter(kind == NULL).mean())


def effects_section(moments: pl.DataFrame) -> Section:
    null = moments.filter(kind=NULL)
    intro = (
        "Mean space in the 1.5 s after a moment, less the mean in the second before, in ft²·points, over the "
        "same change at moments with no action, pass or shot within a second."
    )
    if null.is_empty():
        return Section("Actions", intro, [Note("These games have no such moments to compare with.")])
    drift, level = null.select(pl.mean("probabilistic", "level")).row(0)
    excess = over_null(moments)
    blocks = [_by_kind(excess), _by_context(excess), _aftermath(moments), _definitions(excess)]
    return Section(
        "Actions", f"{intro} Those {len(null):,} start from {level:.0f} and drift by {drift:+.1f}.", blocks
    )


def _by_kind(excess: pl.DataFrame) -> Block:
    rows = []
    for name, (label, *published) in KINDS.items():
        some = excess.filter(kind=name)
        means = some.select(
            pl.mean("holes", "kinematic", "voronoi"), open=(pl.col("probabilistic") - pl.col("holes")).mean()
        )
        row = (
            {"action": label, "n": len(some)}
            | mean_of(some, "probabilistic", "change")
            | means.row(0, named=True)
        )
        rows.append(row | dict(zip(("paper", "paper_kinematic", "paper_voronoi"), published, strict=True)))
    columns = [
        *(Column("action", "Action"), COUNT, *SPACE, paper()),
        *(Column("holes", "In holes", "+.1f"), Column("open", "Open players", "+.1f")),
        *(Column("kinematic", "Kinematic", "+.1f"), paper("paper_kinematic")),
        *(Column("voronoi", "Voronoi", "+.1f"), paper("paper_voronoi")),
    ]
    return table("actions", "By action", rows, columns)


def _by_context(excess: pl.DataFrame) -> Block:
    rows = []
    for label, (chosen, published) in CONTEXTS.items():
        some = excess.filter(chosen)
        rows.append(
            {"context": label, "n": len(some), "paper": published} | mean_of(some, "probabilistic", "change")
        )
    return table(
        "contexts", "By coverage and place", rows, [Column("context", "Context"), COUNT, *SPACE, paper()]
    )


def _aftermath(moments: pl.DataFrame) -> Block:
    rows = []
    life = pl.col("half_life")
    for name, (label, *_) in (KINDS | {NULL: ("No action",)}).items():
        some = moments.filter(kind=name)
        row = some.select(half_life=life.filter(life.is_finite()).median(), lasts=life.is_infinite().mean())
        ranks = some.drop_nulls("points").select(
            pl.col("game_id").rank("dense"), pl.col("probabilistic", "points").rank()
        )
        link = by_game(correlation, *ranks, draws=200)
        rows.append({"action": label, "rho": link["value"], **link} | row.row(0, named=True))
    columns = [
        Column("action", "Action"),
        Column("half_life", "Half-life, s", ".1f"),
        Column("lasts", "Not halved in 3 s", ".0%"),
        *with_interval("rho", "Rank correlation with points", "+.2f"),
    ]
    caption = (
        "The half-life is the median time from the peak until half the gain is lost, where it is. The "
        "correlation is between an action's change in space and what its possession scored."
    )
    return table("aftermath", "How long it lasts, and whether it scores", rows, columns, caption)


def _beyond_matched(excess: pl.DataFrame, null: pl.DataFrame, features: tuple[str, ...]) -> pl.Series:
    """The change, less what trees fitted on the null expect from these features."""
    if len(null) < FEWEST_TO_MATCH or excess.is_empty():
        return pl.repeat(None, len(excess), dtype=pl.Float64, eager=True)
    known = [name for name in features if null[name].count()]
    trees = HistGradientBoostingRegressor(max_depth=4, early_stopping=False, random_state=0)
    trees.fit(null.select(known).to_numpy(), null["probabilistic"].to_numpy())
    return excess["probabilistic"] - pl.Series(trees.predict(excess.select(known).to_numpy()))


def _definitions(moments: pl.DataFrame) -> Block:
    null, excess = moments.filter(kind=NULL), moments.filter(kind.is_in(list(KINDS)))
    excess = excess.with_columns(
        scene=_beyond_matched(excess, null, SCENE_FEATURES),
        motion=_beyond_matched(excess, null, SCENE_FEATURES + MOTION_FEATURES),
    )
    rows: list[Row] = []
    for name, (label, *_) in KINDS.items():
        means = excess.filter(kind=name).select(
            pl.mean("probabilistic", "earlier", "later", "scene", "motion")
        )
        cue = moments.filter(kind=f"{name}_cue")["probabilistic"].mean()
        rows.append({"action": label, "cue": cue} | means.row(0, named=True))
    labels = {
        "probabilistic": "As detected",
        "earlier": "0.4 s earlier",
        "later": "0.4 s later",
        "scene": "Same scene",
        "motion": "Same motion",
        "cue": "From the past alone",
    }
    caption = (
        "Same scene: against no-action moments like it in prior space, shot clock, and the ball's place and "
        "room. Same motion: like it also in how the ball moves before and after. From the past alone: every "
        "time a teammate reaches the handler's defender, the handler turns toward the rim, or a man catches "
        "in space, whatever follows."
    )
    columns = [Column("action", "Action"), *(Column(name, label, "+.1f") for name, label in labels.items())]
    return table("definitions", "Is the effect made by its definition?", rows, columns, caption)


def passes_table(moments: pl.DataFrame) -> Block:
    excess, rows = over_null(moments), []
    for label, (chosen, published) in PASSES.items():
        some = excess.filter(chosen)
        row = {"pass": label, "n": len(some), "change": some["probabilistic"].mean(), "paper": published}
        rows.append(row | mean_of(some, "ball_aware", "ball_aware"))
    columns = [
        Column("pass", "Pass"),
        COUNT,
        SPACE[0],
        paper(),
        *with_interval("ball_aware", "Ball-aware, points", "+.3f"),
    ]
    return table("passes", "What a pass is credited with", rows, columns, "Each is a change over the null.")
