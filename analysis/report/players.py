"""Players by the points that they added, and a page for each."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.points_added import (
    ROLES,
    TRIES,
    best_touches,
    player_games,
    player_rates,
    player_repeats,
)
from weakside.analysis.measures.repeats import holds
from weakside.analysis.report import costliest
from weakside.analysis.report.addresses import player_page
from weakside.analysis.report.blocks import (
    Bar,
    Bars,
    Block,
    Clip,
    Clips,
    Column,
    Filter,
    Note,
    Page,
    Row,
    Section,
    Stat,
    Stats,
    Table,
    number,
)
from weakside.analysis.report.box_scores import box_scores, count_columns
from weakside.analysis.report.margin import TRACKED_SHOTS
from weakside.analysis.report.names import GAME, WHEN, player_column, possession_of, team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.report.shot_maps import shot_map, tracked_shots
from weakside.analysis.tables.read import Analysis

LEADERS = 10
FEW = 200  # possessions, under which a rate is more the league's than his own
TOUCHES: Filter = {"of": "touches", "telling": True, "where": "points_added!=null"}
MEASURES: dict[str, tuple[str, str, Filter]] = {
    "added": ("Points added", "The three that follow, together", {**TOUCHES, "order": "-points_added"}),
    "passer": ("As passer", "By his passes, those thrown away too", {**TOUCHES, "where": "outcome=pass"}),
    "driver": ("As driver", "While he held the ball: drives, post-ups, fouls drawn, balls lost", TOUCHES),
    "chooser": ("As shot chooser", "By shooting, against playing on", {**TOUCHES, "where": "outcome=shot"}),
    "making": ("Shot making", "What his shots scored beyond their odds", {**TRACKED_SHOTS, "telling": True}),
}
ENDS = {"pass": "a pass", "shot": "a shot", "dead_ball": "a whistle"}
INTRO = (
    "Points added is what a player did to the possession's value while he had the ball, without the luck of "
    "the shot. It is no overall rating: it is set against what is expected of him, favours finishers, "
    "and does not see screens, cuts or defense. Garbage time and heaves are left out."
)
SHRUNK = "Per 100 possessions on offense; shot making per 100 shots. Shrunk, ± a 95% interval."


@lru_cache(maxsize=1)
def named_rates(analysis: Analysis) -> pl.DataFrame:
    few = (pl.col("possessions") < FEW) & (pl.max("possessions") >= 2 * FEW)
    valued = pl.when(pl.col("added").is_not_null()).then(pl.col("possessions", "touches"))
    positions = analysis.table("players").group_by("player_id").agg(pl.col("position").drop_nulls().last())
    return (
        player_rates(analysis)
        .join(positions, "player_id", "left", maintain_order="left")
        .with_columns(
            valued, player=analysis.player_name(), team=analysis.team_name(short=True), small_sample=few
        )
    )


def section(analysis: Analysis) -> Section | None:
    if named_rates(analysis).is_empty():
        return None
    return Section(
        "Points added", INTRO, [rates_table(analysis, named_rates(analysis)), _repeats_table(analysis)]
    )


def rates_table(analysis: Analysis, rows: pl.DataFrame, title: str = "All players") -> Table:
    columns = [
        player_column(),
        team_column(),
        Column("position", "Position"),
        Column(
            "possessions",
            "Possessions",
            ",d",
            "Tracked, on offense",
            plays={"of": "possessions", "telling": True},
        ),
        *_columns(shrunk=True),
    ]
    few = f" Those in italics have under {FEW} possessions." * rows["small_sample"].any()
    table = Table("players", title, rows, columns, SHRUNK + few, faint="small_sample", plays=_his)
    return ranked(
        table, player_repeats(analysis), "touches" if rows["touches"].count() else "shots", by="added"
    )


def game_table(analysis: Analysis, game_id: str) -> Table:
    rows = _named_games(analysis).filter(game_id=game_id)
    columns = [player_column(), team_column(), *_columns(shrunk=False)]
    caption = "Totals of this game, in order of touches. † One game is too little to rank players by."
    return Table("points_added", "Points added", rows, columns, caption, plays=_his_in_game)


def leaders(analysis: Analysis) -> list[Block]:
    """The best, if these games can tell who they are; or else the busiest."""
    rows, found = named_rates(analysis).drop_nulls("added"), player_repeats(analysis)
    if rows.is_empty():
        return []
    if not (repeating := [name for name in ("added", *ROLES) if holds(found[name])]):
        return [rates_table(analysis, rows.head(LEADERS), "Those with the most touches")]
    rows = rows.filter(~pl.col("small_sample"))
    return [
        Bars(
            f"Most points added {MEASURES[name][0].lower() * (name != 'added')}".strip(),
            [
                _bar(row, name)
                for row in rows.sort(name, descending=True, maintain_order=True)[:LEADERS].to_dicts()
            ],
            f"Shrunk toward all players; lines are 95% intervals. Odd against even games, {found[name]}.",
            "Per 100 possessions on offense",
        )
        for name in repeating[:2]
    ]


def page(analysis: Analysis, player_id: str) -> Page:
    plays = {"player": player_id}
    figures: list[Block] = [Note("He had no touch or shot that was tracked and valued.")]
    for rates in named_rates(analysis).filter(player_id=player_id).to_dicts():
        stats = [_stat(analysis, rates, name) for name in MEASURES if rates[name] is not None]
        figures = [Stats(stats), Note(SHRUNK)] if stats else figures
    best = best_touches(analysis).filter(player_id=player_id)
    best = best.join(analysis.titles, on="game_id", maintain_order="left").with_columns(when=WHEN)
    clips = [
        Clips([_clip(row) for row in best.to_dicts()], "His best touches"),
        costliest.clips(costliest.costliest(analysis).filter(handler_id=player_id), title="His costliest"),
    ]
    games = box_scores(analysis).filter(player_id=player_id)
    shots = shot_map(analysis, tracked_shots(analysis).filter(player_id=player_id), "Shots", plays)
    columns = [GAME, Column("game_id", "Id"), *count_columns(games)]
    rest: list[Block] = [*[Table("games", "Games", games, columns)] * bool(len(games)), *shots]
    teams = analysis.table("players").filter(player_id=player_id)["team_id"].unique(maintain_order=True)
    return Page(
        analysis.player_names[player_id],
        [
            Section("Points added", INTRO, figures),
            *[Section("Plays", costliest.KEY, clips)] * any(each.clips for each in clips),
            *[Section("Games and shots", "", rest)] * bool(rest),
        ],
        ", ".join(teams.to_frame().select(analysis.team_name()).to_series()),
    )


@lru_cache(maxsize=1)
def _named_games(analysis: Analysis) -> pl.DataFrame:
    named = player_games(analysis).with_columns(
        player=analysis.player_name(), team=analysis.team_name(short=True)
    )
    return named.sort("touches", "shots", descending=True, nulls_last=True, maintain_order=True)


def _columns(shrunk: bool) -> list[Column]:
    *touched, making = (
        Column(
            name,
            label,
            "+.1f",
            help,
            plays=plays,
            spread=f"{name}_spread" if shrunk else None,
            noisy=not shrunk,
        )
        for name, (label, help, plays) in MEASURES.items()
    )
    shots = Column("shots", "Shots", ",d", "Those that were tracked", plays=MEASURES["making"][2])
    return [Column("touches", "Touches", ",d", plays=TOUCHES), *touched, shots, making]


def _his(row: Row) -> Filter:
    return {"player": row["player_id"]}


def _his_in_game(row: Row) -> Filter:
    return {"player": row["player_id"], "game": row["game_id"]}


def _bar(row: Row, name: str) -> Bar:
    value, spread = row[name], row[f"{name}_spread"]
    return Bar(
        row["player"],
        value,
        f"{number(value, '+.1f')} ±{number(spread, '.1f')}",
        " ".join(filter(None, (row["team"], row["position"]))),
        spread or 0,
        {**_his(row), **MEASURES[name][2]},
        player_page(row["player_id"]),
    )


def _stat(analysis: Analysis, rates: Row, name: str) -> Stat:
    label, _, plays = MEASURES[name]
    detail = f"±{number(rates[f'{name}_spread'], '.1f')}, from {rates[TRIES[name]]:,} {TRIES[name]}"
    detail += "" if holds(player_repeats(analysis)[name]) else "; not seen to repeat"
    return Stat(number(rates[name], "+.1f"), label.lower(), detail, {**_his(rates), **plays})


def _clip(touch: Row) -> Clip:
    ending = f", ending in {ENDS[touch['outcome']]}" if touch["outcome"] in ENDS else ""
    return Clip(
        *(touch["game_id"], touch["possession"], touch["end"]),
        f"{touch['added']:+.2f}{ending}",
        f"{touch['game']} · {touch['when']} · worth {touch['epv_start']:.2f} when he got the ball",
        touch["player_id"],
        plays=possession_of(touch),
    )


def _repeats_table(analysis: Analysis) -> Table:
    found = player_repeats(analysis)
    rows = [
        (label, *(each or [None] * 4), each.verdict.capitalize() if each else "Too few games to tell")
        for name, (label, _, _) in MEASURES.items()
        for each in [found[name]]
    ]
    columns = [
        Column("measure", "Measure"),
        Column("players", "Players", "d", "With enough tries in each half"),
        Column("r", "r", ".2f"),
        Column("low", "95% from", ".2f"),
        Column("high", "to", ".2f"),
        Column("verdict", "Verdict"),
    ]
    table = pl.DataFrame(rows, [each.name for each in columns], orient="row")
    return Table("repeats", "Does it repeat between odd and even games?", table, columns, sorts=False)
