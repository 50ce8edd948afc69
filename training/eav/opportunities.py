"""Opportunities over many games: the threshold that gives a useful number, and whether taking one pays."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import Column, mean
from weakside.engine.events import Opportunity
from weakside.engine.models.features import OptionOdds
from weakside.engine.models.sets import ModelSet
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.eav import EavValuer, action_values
from weakside.engine.valuers.opportunities import Opportunities
from weakside.kernels.court import COURTS, ZONES
from weakside.kernels.records import PASS, SHOT, TICK
from weakside.training.corpus import TrackedGame
from weakside.training.eav.rows import zone_of
from weakside.training.eav.scores import Figures, estimate

WANTED = 22  # for a team in a game: enough to show a pattern, few enough to look at each
TEAM_GAME_TICKS = 6600  # a team's share of the live play in a whole NBA game
THRESHOLDS = [round(1.0 + 0.02 * step, 2) for step in range(26)]
FOUND = {
    "game_id": str,
    "possession": int,
    "kind": str,
    "distance": float,
    "value": int,
    "missed": bool,
    "interrupted": bool,
    "delta": float,
    "points": int,
}


def choose_threshold(models: ModelSet, games: Iterable[TrackedGame]) -> float:
    counts, ticks = np.zeros(len(THRESHOLDS)), 0
    for game in games:
        batch = game.batch()
        values = action_values(OptionOdds(game.matchup.court, models), batch)
        ticks += len(batch.ticks)
        for step, threshold in enumerate(THRESHOLDS):
            opportunities, batch.ids = Opportunities(threshold), SpanIds()
            for index in range(len(batch.kinds)):
                opportunities.follow(batch, index, values.get(index, []))
            counts[step] += batch.ids.next(Opportunity) - 1
    return THRESHOLDS[int(np.abs(counts * TEAM_GAME_TICKS / max(ticks, 1) - WANTED).argmin())]


def opportunities_in(game: TrackedGame, models: ModelSet) -> pl.DataFrame:
    """A row for each, in order, with the points of its possession if all of that was tracked."""
    batch = game.batch()
    EavValuer(game.matchup, models, models.threshold).value(batch)
    hoop_x = COURTS[game.matchup.court].hoop_x
    points = possession_points(game)
    worth = {
        (tick.possession, option.player_id, option.eav): option.value
        for tick in batch.ticks.values()
        for option in tick.eav
    }
    found: list[tuple[Any, ...]] = []
    for kind, events in zip(batch.kinds, batch.events, strict=True):
        for each in events:
            if isinstance(each, Opportunity) and each.phase == "end":
                distance = float(np.hypot(each.x - each.attack_direction * hoop_x, each.y))
                value = worth[each.possession, each.player_id, each.peak_eav]
                interrupted = not each.missed and kind not in (PASS, SHOT)
                result = each.missed, interrupted, each.delta, points.get(each.possession)
                found.append((game.id, each.possession, each.kind, distance, value, *result))
    return pl.DataFrame(found, FOUND, orient="row")


def possession_points(game: TrackedGame) -> dict[int, int]:
    return {
        number: points
        for number, (outcome, points) in game.links.possessions.items()
        if outcome not in (None, "cut")
    }


def gain(missed: Column, points: Column) -> float:
    return mean(points[missed == 0]) - mean(points[missed == 1])


def opportunity_figures(models: ModelSet, games: Iterable[TrackedGame]) -> Figures:
    tables, ticks, everyday = [], 0, []
    for game in games:
        tables.append(opportunities_in(game, models))
        ticks += int((game.readings["kind"] == TICK).sum())
        everyday += [(game.id, points) for points in possession_points(game).values()]
    found = pl.concat(tables).with_columns(zone=zone_of(pl.col("distance"), pl.col("value")))
    team_games = max(ticks, 1) / TEAM_GAME_TICKS
    # Only a possession's first counts: that a second arose says that the first did not end it.
    judged = found.drop_nulls("points").filter(~pl.col("interrupted"))
    firsts = judged.unique(["game_id", "possession"], keep="first", maintain_order=True)
    possessions = pl.DataFrame(everyday, {"game_id": str, "points": int}, orient="row")
    return {
        "threshold": models.threshold,
        "per_team_game": round(len(found) / team_games, 1),
        "by_kind_and_zone": {
            kind: {
                name: round(len(found.filter(kind=kind, zone=zone)) / team_games, 1)
                for zone, name in enumerate(ZONES)
            }
            for kind in ("shot", "pass")
        },
        "missed_share": estimate(mean, found, "missed"),
        "taken": len(firsts.filter(missed=False)),
        "missed": len(firsts.filter(missed=True)),
        "points_when_taken": estimate(mean, firsts.filter(missed=False), "points"),
        "points_when_missed": estimate(mean, firsts.filter(missed=True), "points"),
        "gain": estimate(gain, firsts, "missed", "points"),
        "points_of_any_possession": estimate(mean, possessions, "points"),
    }
