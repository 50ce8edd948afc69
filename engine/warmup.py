"""Getting the kernels ready before the first frame."""

from collections.abc import Callable

import numpy as np

from weakside.engine.engine import Engine
from weakside.engine.events import Tick
from weakside.engine.field import tick_areas
from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.engine.matchup import Matchup, Team
from weakside.engine.models.sets import ModelSet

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


def warm_up(models: str | ModelSet = "default", progress: Callable[[str], object] | None = None) -> None:
    """Load every live kernel, compiling it if this is the first start. `progress` is told each stage."""
    tell = progress or (lambda stage: None)
    engine, frames = Engine(Matchup(Team("home"), Team("away")), models), standing_set(4)
    tell("tracker")
    engine.feed(frames[:1])
    tell("values and holes")
    events = engine.feed(frames[1:]) + engine.finish()
    tell("field")
    tick_areas(next(event for event in events if isinstance(event, Tick)), engine.models, "nba")
