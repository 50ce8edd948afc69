"""A batch of readings, from one game or several, with all that kernels and nets work out about them.

Live, a batch is mostly one tick. So it is one record, made once and filled again and again: an array made or
passed for each result would cost more than the arithmetic.
"""

import numpy as np
from msgspec import Struct

from weakside.kernels.actions.assignments import FOLLOWING, NOBODY_YET
from weakside.kernels.actions.detect import WATCH, WATCH_FROM
from weakside.kernels.court import Court
from weakside.kernels.features.record import FEATURES, OPTION, PROFILE
from weakside.kernels.features.shooters import TYPE, TYPES
from weakside.kernels.records import NOBODY, ON_COURT, READING, SCENE, Records
from weakside.kernels.space.record import CELLS
from weakside.kernels.value.record import (
    ACTIONS,
    DEFENSES,
    FOUND,
    HOLE_FEATURES,
    MEMORY,
    OUTLOOK_SIZE,
    STATE,
    STATE_SIZE,
)

BATCH_SIZE = 208  # readings: as many as the tracker puts out at once
MOST_HOLES = 24  # told at one tick: a real game's most is about ten


class Facts(Struct, gc=False):
    """What is known at a reading. Players are slots, or NOBODY; an unknown float is NaN."""

    kind: int
    time: float  # of the frame that settled it, as are the next two
    period: int
    game_clock: float
    scene_time: float  # of the instant that it describes, as is the rest
    scene_clock: float
    elapsed: float
    possession: int
    chance: int
    offense: int
    direction: int
    touch: int
    handler: int
    shot_clock: float
    home_score: int
    away_score: int
    ball_x: float
    ball_y: float
    ball_z: float
    half_court: bool
    exact: bool  # no player is extrapolated or has a stated error
    from_rim: float  # the handler
    nearest: int  # at a shot, the defender who contests it, and his distance
    room: float
    epv: float
    known_make: float  # the handler's P(make), as the value net was told it

    # The rest is of ticks.
    whole: bool  # all ten are seen
    changed: bool  # the players or their pairs, since the last tick
    helper: int
    followed: int  # crossings that have just ended, with and without the defender
    let_go: int
    open: int  # the attacker whom a double team leaves, and its two defenders
    first_doubler: int
    second_doubler: int
    decides: bool  # the handler is at a decision point, or releasing a shot
    defends: bool  # the defense is at one
    defense: int  # if so, its row for the double-team net
    space: float
    space_holes: float
    space_open: float
    space_ball: float
    first_hole: int  # among the batch's
    hole_count: int


class HoleFacts(Struct, gc=False):
    """A hole at one tick, in court coordinates. With no handler, the last three are NaN."""

    rank: int
    parent: int  # the index of the hole that it was a tick ago, or NOBODY
    entered: bool
    x: float  # of its most valuable cell
    y: float
    aim_x: float
    aim_y: float
    mass: float
    cutter: int
    p_pass: float
    points: float
    epv: float


def _fields(facts: type[Struct]) -> np.dtype[np.void]:
    codes = {int: "q", float: "d", bool: "?"}
    return np.dtype([(name, codes[kind]) for name, kind in facts.__annotations__.items()], align=True)


def _either(name: str, record: np.dtype[np.void], width: int, count: int) -> np.dtype[np.void]:
    """Records to fill by name, which are also the rows of a net's matrix."""
    formats = [(record, (count,)), ("f4", (count, width))]
    return np.dtype({"names": [name, "matrix"], "formats": formats, "offsets": [0, 0]})


FACTS, HOLE_FACTS = _fields(Facts), _fields(HoleFacts)
COURT = np.dtype([(name, "f8") for name in Court._fields], align=True)

# As events give them, for those who are there: the offense, then the defense.
PLAYER_COLUMNS = [(name, "d", (2 * ON_COURT,)) for name in ("x", "y", "vx", "vy", "error")]
OPTION_COLUMNS = [(name, "d", (ON_COURT,)) for name in ("p_pass", "p_make", "eav", "epv")]
ROW = np.dtype(
    [
        ("facts", FACTS),
        *PLAYER_COLUMNS,
        ("detected", "B", (2 * ON_COURT,)),
        ("guards", "q", (ON_COURT,)),  # for each attacker, the index among the players of his defender
        *OPTION_COLUMNS,
        ("value", "q", (ON_COURT,)),
        ("q", "d", (ACTIONS,)),
        ("habit", "d", (ACTIONS,)),
        ("likely", "d", (ON_COURT,)),
        ("first_option", "q"),  # among the batch's; NOBODY with no handler
        ("court", COURT),
        ("reading", READING),
        ("scene", SCENE),
        ("profiles", PROFILE, (2, ON_COURT)),
        ("found", FOUND),
    ],
    align=True,
)
HOLE = np.dtype(
    [("facts", HOLE_FACTS), ("worth", "f8"), ("option", "i8"), ("features", "f8", (len(HOLE_FEATURES),))]
)

MOST_OPTIONS = BATCH_SIZE * (ON_COURT + MOST_HOLES)
BATCH = np.dtype(
    [
        ("hole_count", "i8"),
        ("defense_count", "i8"),
        ("fresh", MEMORY),  # for a release, which is valued with nothing known of the play before it
        ("rows", ROW, (BATCH_SIZE,)),
        ("holes", HOLE, (BATCH_SIZE * MOST_HOLES,)),
        # Each net's rows, and its answers.
        ("options", _either("options", OPTION, len(FEATURES), MOST_OPTIONS)),
        ("p_pass", "f4", (MOST_OPTIONS, 1)),
        ("p_make", "f4", (MOST_OPTIONS, 1)),
        ("states", _either("states", STATE, STATE_SIZE, BATCH_SIZE)),
        ("outlooks", "f4", (BATCH_SIZE, OUTLOOK_SIZE)),
        ("defenses", "f4", (BATCH_SIZE, STATE_SIZE)),
        ("doubling", "f4", (BATCH_SIZE, 2 * DEFENSES)),
    ],
    align=True,
)

# What the kernels carry from one reading of a game to the next.
CARRIED = np.dtype(
    [
        ("following", FOLLOWING),
        ("advised", "i8", (3,)),
        ("memory", MEMORY),
        ("watch", WATCH),
        ("hole_count", "i8"),
        ("labels", "i2", (CELLS,)),
    ],
    align=True,
)
GAME = np.dtype(
    [("court", COURT), ("newcomer", "f8"), ("types", TYPE, (TYPES,)), ("carried", CARRIED)], align=True
)
NEW_GAME: Records = np.zeros(1, GAME)
_carried = NEW_GAME["carried"]
_carried["following"], _carried["watch"] = NOBODY_YET, WATCH_FROM
_carried["advised"] = _carried["memory"]["run"] = NOBODY
