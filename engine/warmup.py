"""Getting the kernels ready before the first frame."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from weakside.engine.batch import this_thread
from weakside.engine.engine import Engine
from weakside.engine.events import Tick
from weakside.engine.events.tick import PlayerState
from weakside.engine.field import tick_areas
from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.engine.matchup import Matchup, Player, Team
from weakside.engine.measures import Measures, nets_of
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.tracker import Tracker, load_forest
from weakside.kernels.batch.answers import give_answers
from weakside.kernels.batch.odds import describe_options
from weakside.kernels.parallel import Stages, prepare
from weakside.kernels.records import READING, SCENE

TEAMS = Matchup(Team("home"), Team("away"))
RATE = 25
SPOTS = np.array([(-16, 0), (-22, 17), (-22, -17), (-42, 23), (-42, -23)])
HOOP = np.array((-41.75, 0))
SAG = 0.3  # of the way from his man to the hoop


def standing_set(seconds: int) -> Frames:
    """Five attackers round the arc, the first with the ball, and their defenders sagging off."""
    records = unknown_frames(seconds * RATE)
    records["time"] = np.arange(len(records)) / RATE
    records["period"] = 1
    records["game_clock"], records["shot_clock"] = 600 - records["time"], 16 - records["time"]
    records["ball"] = *SPOTS[0], 4
    records["xy"][:, 0, :5], records["xy"][:, 1, :5] = SPOTS, SPOTS + SAG * (HOOP - SPOTS)
    return Frames(records, [Lineup(tuple("abcde"), tuple("vwxyz"))])


def warm_up(
    models: str | ModelSet = "default",
    progress: Callable[[str], object] | None = None,
    also: Stages | None = None,
) -> None:
    """Load every live kernel, compiling it if this is the first start. `progress` hears what is left."""
    source = models if isinstance(models, str) else models.name
    stages: Stages = {
        "tracker": partial(_track, source),
        "holes and actions": partial(_measure, source),
        "values": partial(_value, source),
        **(also or {}),
        "field": partial(_draw, source),
    }
    prepare(stages, progress or (lambda stage: None))
    Engine(TEAMS, models).feed(standing_set(4))  # a net's first call is slow too


def _track(models: str) -> None:
    Tracker(TEAMS, load_forest(load_models(models).part("reading")), None).advance(standing_set(1), 0)


def _measure(models: str) -> None:
    measures = Measures("nba", load_models(models), [Player("a")])
    measures.take(this_thread.batch, 0, 1, np.zeros(1, READING), np.zeros(1, SCENE))


def _value(models: str) -> None:
    loaded, batch = load_models(models), this_thread.batch
    describe_options(batch.records, 0, loaded.manifest.frozen)
    Measures("nba", loaded, []).describe(batch, 0, 0)
    give_answers(batch.records, 0, nets_of(loaded).value.hole_weights)


def _draw(models: str) -> None:
    players = [PlayerState("a", team, x, y, 0, 0, None, True) for team in ("home", "away") for x, y in SPOTS]
    unknown: dict[str, Any] = dict.fromkeys(
        ("period", "game_clock", "shot_clock", "score", "ball", "handler_id")
    )
    place: dict[str, Any] = {
        "time": 0,
        "possession": 1,
        "chance": 1,
        "team_id": "home",
        "attack_direction": -1,
    }
    tick_areas(Tick(players=players, half_court=True, **place, **unknown), load_models(models), "nba")
