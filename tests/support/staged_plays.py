"""Plays staged by hand as the tracker would report them, for the valuers."""

import msgspec
import numpy as np

from weakside.engine.matchup import Matchup, Player, Team
from weakside.engine.measures import nets_of
from weakside.engine.models.sets import load_models
from weakside.engine.valuation import Valuation
from weakside.kernels.records import NOBODY, READING, SCENE, STOPPAGE, TICK

HOOP = np.array([-41.75, 0.0])
NAMES = ["a", "b", "c", "d", "e", "A", "B", "C", "D", "E"]  # each attacker is guarded by his capital
SPOTS = {"a": (-14, 0), "b": (-24, 19), "c": (-24, -19), "d": (-44, 23), "e": (-44, -23)}


def stage(paths=None, holders=((0, "a"),), seconds=5.0, step=0.2):
    """Scenes in which each player follows his path of (time, x, y), and the rest stand or guard.

    `holders` lists (from what time, who has the ball); None is a ball in flight.
    """
    times = np.round(np.arange(0, seconds, step), 3)
    tracks = {}
    for name in NAMES:
        if name in (paths or {}):
            at, x, y = np.array(paths[name], float).T
            tracks[name] = np.column_stack([np.interp(times, at, x), np.interp(times, at, y)])
        elif name in SPOTS:
            tracks[name] = np.tile(SPOTS[name], (len(times), 1)).astype(float)
        else:
            to_hoop = HOOP - tracks[name.lower()]
            tracks[name] = tracks[name.lower()] + 3 * to_hoop / np.hypot(*to_hoop.T)[:, None]
    scenes = np.zeros(len(times), SCENE)
    scenes["time"], scenes["elapsed"] = 100 + times, times
    scenes["game_clock"], scenes["shot_clock"] = 600 - times, 20 - times
    scenes["period"] = scenes["possession"] = scenes["chance"] = scenes["half_court"] = 1
    scenes["direction"], scenes["score"], scenes["error"] = -1, -1, np.nan
    scenes["player"] = np.arange(10).reshape(2, 5)
    scenes["xy"] = np.stack(list(tracks.values()), axis=1).reshape(-1, 2, 5, 2)
    scenes["velocity"] = np.gradient(scenes["xy"], step, axis=0)
    for start, name in holders:
        scenes["handler"][times >= start] = NOBODY if name is None else NAMES.index(name)
    held = scenes["handler"] != NOBODY
    for axis in range(2):
        carried = scenes["xy"][held, 0, scenes["handler"][held], axis]
        scenes["ball"][:, axis] = np.interp(times, times[held], carried)
    scenes["ball"][:, 2] = 4
    return scenes


def leave_out(scenes, side, slot):
    """As the tracker does it: later players move up a slot."""
    for field, blank in (("player", NOBODY), ("xy", np.nan), ("velocity", np.nan)):
        scenes[field][:, side, slot:-1] = scenes[field][:, side, slot + 1 :]
        scenes[field][:, side, -1] = blank
    if side == 0:
        scenes["handler"] -= scenes["handler"] > slot


def valued(scenes, court="nba", restart_at=None, roster=()):
    """The events of these ticks and a stoppage after them; `restart_at` a tick, through a snapshot."""
    matchup, models = Matchup(Team("home"), Team("away"), court), load_models("default")
    scenes = np.concatenate([scenes, scenes[-1:]], dtype=SCENE)
    readings = np.zeros(len(scenes), READING)
    readings["kind"] = [TICK] * (len(scenes) - 1) + [STOPPAGE]
    for field in ("time", "game_clock", "period"):
        readings[field] = scenes[field]
    listed = {player.id: player for player in roster}
    players = [listed.get(name, Player(name)) for name in [*NAMES, "sub"]]
    events, state, ids = [], None, {}
    for part in (slice(restart_at), slice(restart_at, None))[: 2 if restart_at else 1]:
        valuation = Valuation(matchup, nets_of(models), models.threshold, players)
        valuation.ids.last = ids
        if state:
            valuation.restore(state)
        for reading, _ in valuation.replay(readings[part], scenes[part]):
            events += reading.events
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(valuation.snapshot()))
    return events


def unvalued(readings, scenes):
    """Readings as the first valuer would get them, for a test to put its own values on."""
    matchup, players = Matchup(Team("home"), Team("away")), list(map(Player, NAMES))
    valuation = Valuation(matchup, nets_of(load_models()), 1.0, players, valuers=())
    return [reading for reading, _ in valuation.replay(readings, scenes)]
