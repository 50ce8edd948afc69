"""One game's events as tables, with positions in the attack frame."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, get_args

import numpy as np
import polars as pl
import polars.selectors as cs
from msgspec import Struct
from msgspec.structs import replace

from weakside.analysis.play_by_play.join import Counts
from weakside.analysis.possessions import Record, record_of
from weakside.analysis.tables import played, scored
from weakside.analysis.tables.columns import coordinate_columns, struct_lists, to_frame
from weakside.analysis.tables.labelled_actions import labelled_actions
from weakside.analysis.tables.openings import openings
from weakside.engine.events import Assignments, Attempt, Event, Tick
from weakside.engine.events.base import Span
from weakside.engine.matchup import Matchup, Player

Tables = dict[str, pl.DataFrame]

# The columns that place a row in its game.
PLACE = ("possession", "period", "team_id", "chance", "time", "game_clock")
# A tick's lists become tables of their own: field -> (table, renamed columns).
TICK_LISTS = {
    "players": ("positions", {"id": "player_id", "team_id": "player_team_id"}),
    "holes": ("open_holes", {"id": "hole_id"}),
}
# A pass or shot belongs to its player's last decision, unless that is older than this.
DECISION_SECONDS = 1.0


class Provenance(Struct, kw_only=True):
    """How a game's events were made: the rest of its row in `games`."""

    source: str | None = None
    models: str | None = None
    models_digest: str | None = None
    threshold: float | None = None
    caveat: str | None = None  # why these models may not suit this game
    frames: int | None = None
    coverage: float | None = None  # the share of the game clock that has frames
    frames_dropped: int | None = None
    dropped_reasons: dict[str, int] | None = None
    notes: list[str] | None = None  # what was converted, or left unknown, when its files were read
    log: Counts | None = None  # how the play-by-play matched, if there was one


def _table_name(span: Any) -> str:
    tag: str = span.__struct_config__.tag
    return {"pass": "passes", "touch": "touches", "opportunity": "opportunities"}.get(tag, f"{tag}s")


SPAN_TABLES: dict[type, str] = {
    kind: _table_name(kind)
    for kind in get_args(Event)
    if issubclass(kind, Span) and kind not in (Attempt, Assignments)
}
TICK_TABLES = ("ticks", *(TICK_LISTS.get(field, (field,))[0] for field in struct_lists(Tick)))
TABLE_NAMES = (
    "games",
    "players",
    *SPAN_TABLES.values(),
    *scored.TABLE_NAMES,
    *played.TABLE_NAMES,
    *TICK_TABLES,
    "decisions",
    "openings",
    "labelled_actions",
)


def game_tables(
    game_id: str,
    matchup: Matchup,
    events: Iterable[Event],
    provenance: Provenance | None = None,
    labels: pl.DataFrame | None = None,
) -> Tables:
    """Every table, even with no rows. Events may stop mid-game: an open span has null for its outcome.

    `labels` are the actions that the game's provider has marked, if any.
    """
    events = list(events)
    record, ticks = record_of(matchup, events), [event for event in events if isinstance(event, Tick)]
    by_type: dict[type, list[Span]] = defaultdict(list)
    for span in record.spans:
        by_type[type(span)].append(span)

    periods = {each.number: each.period for each in record.possessions}
    tables = {name: _spans(kind, by_type[kind], periods) for kind, name in SPAN_TABLES.items()}
    tables |= _tick_tables(ticks)
    tables |= scored.scored_tables(record, tables, ticks[-1] if ticks else None)
    tables |= played.played_tables(record, tables["actions"])
    tables["possessions"] = _possessions(tables["possessions"], record)
    tables["decisions"] = _decisions(tables)
    tables["openings"] = openings(tables["ticks"], tables["positions"], matchup.court)
    tables["labelled_actions"] = labelled_actions(labels, tables["actions"], tables["ticks"])
    tables["ticks"] = tables["ticks"].drop(cs.starts_with("decision_"))
    tables = {
        "games": _game(matchup, replace(provenance or Provenance(), log=record.counts)),
        "players": _players(matchup, tables["positions"], tables["box_score"]),
        **tables,
    }
    return {name: table.select(pl.lit(game_id).alias("game_id"), pl.all()) for name, table in tables.items()}


def _in_attack_frame(table: pl.DataFrame, struct: type) -> pl.DataFrame:
    return table.with_columns(
        pl.col(name) * -pl.col("attack_direction") for name in coordinate_columns(struct)
    )


def _spans(kind: type, events: Sequence[Span], periods: dict[int, int | None]) -> pl.DataFrame:
    latest = list({event.id: event for event in events}.values())
    return (
        _in_attack_frame(to_frame(kind, latest), kind)
        .with_columns(
            pl.Series("period", [periods.get(event.possession, event.period) for event in latest], pl.Int64),
            time="start_time",
            game_clock="start_clock",
        )
        .select(*PLACE, pl.exclude(*PLACE, "seq", "phase", "start_time", "start_clock"))
        .sort("time", "id")
    )


def _tick_tables(ticks: Sequence[Tick]) -> Tables:
    frame = _in_attack_frame(to_frame(Tick, ticks), Tick).select(*PLACE, pl.exclude(*PLACE, "seq"))
    context = frame.select(*PLACE, "attack_direction", tick_handler="handler_id")
    tables = {}
    for field, struct in struct_lists(Tick).items():
        name, renamed = TICK_LISTS.get(field, (field, {}))
        lists = list(map(attrgetter(field), ticks))
        owners = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        rows = to_frame(struct, list(chain.from_iterable(lists))).rename(renamed)
        tables[name] = _in_attack_frame(context[owners].hstack(rows), struct)
    tables["eav"] = tables["eav"].with_columns(is_handler=pl.col("player_id") == pl.col("tick_handler"))
    tables["positions"] = tables["positions"].with_columns(
        is_offense=pl.col("player_team_id") == pl.col("team_id")
    )
    tables["positions"], frame = played.with_guards(tables["positions"], frame, ticks)
    return {"ticks": frame} | {
        name: table.drop("attack_direction", "tick_handler") for name, table in tables.items()
    }


def _possessions(spans: pl.DataFrame, record: Record) -> pl.DataFrame:
    """With what the record says of each."""
    marks = pl.DataFrame(
        [
            (each.number, each.garbage_time, each.telling, each.ending_tracked, each.defense)
            for each in record.possessions
        ],
        {
            "possession": pl.Int64,
            **dict.fromkeys(("garbage_time", "telling", "ending_tracked"), pl.Boolean),
            "defense": pl.String,
        },
        orient="row",
    )
    renamed = spans.rename({"time": "start_time", "game_clock": "start_clock"}).drop("id", "chance")
    return renamed.join(marks, on="possession", how="left", maintain_order="left")


def _decisions(tables: Tables) -> pl.DataFrame:
    """A row for each tick with advice, and what the handler did before the next one."""
    decisions = (
        tables["ticks"]
        .filter(pl.col("decision_advice").is_not_null())
        .select(*PLACE, "handler_id", cs.starts_with("decision_").name.replace("^decision_", ""))
        .with_row_index("row")
    )
    shots = (
        tables["shots"]
        .drop_nulls("time")
        .select(
            "possession",
            "time",
            handler_id="player_id",
            action=pl.lit("shoot"),
            points=pl.col("value") * pl.col("made"),
        )
    )
    passes = tables["passes"].select("possession", "time", handler_id="passer_id", action=pl.lit("pass"))
    taken = (
        pl.concat([shots, passes], how="diagonal")
        .sort("time")
        .join_asof(
            decisions.select("possession", "handler_id", "time", "row"),
            on="time",
            by=["possession", "handler_id"],
            tolerance=DECISION_SECONDS,
            check_sortedness=False,
        )
        .unique("row", keep="first", maintain_order=True)
    )
    return (
        decisions.join(taken.select("row", "action", "points"), on="row", how="left", maintain_order="left")
        .with_columns(pl.col("action").fill_null("hold"), shot_taken=pl.col("action").eq_missing("shoot"))
        .drop("row")
    )


def _game(matchup: Matchup, provenance: Provenance) -> pl.DataFrame:
    teams = [
        pl.lit(getattr(team, field), pl.String).alias(f"{side}_{field}")
        for side, team in (("home", matchup.home), ("away", matchup.away))
        for field in ("id", "name", "abbreviation")
    ]
    row = pl.select(teams, court=pl.lit(matchup.court), synthetic=pl.lit(matchup.synthetic))
    return row.hstack(to_frame(Provenance, [provenance]))


def _players(matchup: Matchup, positions: pl.DataFrame, box_score: pl.DataFrame) -> pl.DataFrame:
    """The rosters, and whoever was on the floor or in the log without being in one."""
    on_floor = positions.select("player_id", team_id="player_team_id").unique()
    seen = pl.concat([on_floor, box_score.select("player_id", "team_id").drop_nulls()]).sort(pl.all())
    players = {id: (team_id, Player(id)) for id, team_id in seen.iter_rows()}
    players |= {
        player.id: (team.id, player) for team in (matchup.home, matchup.away) for player in team.players
    }
    return (
        to_frame(Player, [player for _, player in players.values()])
        .rename({"id": "player_id"})
        .insert_column(1, pl.Series("team_id", [team_id for team_id, _ in players.values()], pl.String))
        .sort("team_id", "player_id")
    )
