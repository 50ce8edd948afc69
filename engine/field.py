"""The control field on request: for any ten players, or for a stored tick."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from weakside.engine.errors import WeaksideError
from weakside.engine.events import Tick
from weakside.engine.models.sets import ModelSet
from weakside.kernels.court import COURTS
from weakside.kernels.records import ON_COURT, Floats, Records
from weakside.kernels.space.areas import pack_areas
from weakside.kernels.space.field import EXTRAPOLATION, control
from weakside.kernels.space.grid import cell_centres
from weakside.kernels.space.record import new_survey
from weakside.kernels.unchecked import unchecked

BYTES_PER_POINT = 160
NO_ERROR = np.zeros((2, ON_COURT), np.float32)
PLAYERS = 4, ON_COURT, 2  # the shape in which `control` takes them

_fill, _pack = unchecked(control), unchecked(pack_areas)


@cache
def _survey(court: str) -> tuple[Records, tuple[int, ...]]:
    """A survey of the whole half with every cell worth 1, and its shape.

    Threads can share it: a kernel holds the interpreter's lock, and nothing is left in it between calls.
    """
    shape = cell_centres(court).shape[1:]
    return new_survey(court, np.ones(shape, np.float32)), shape


def control_field(
    offense_xy: ArrayLike,
    offense_velocity: ArrayLike,
    defense_xy: ArrayLike,
    defense_velocity: ArrayLike,
    court: str = "nba",
    *,
    error: ArrayLike | None = None,
) -> Floats:
    """P(the offense gets there first) for each 1 ft cell of the half at −x.

    Positions (ft) and velocities (ft/s) are (5, 2), in the attack frame, and players are folded in the order
    given. A player at NaN is left out. `error` is (2, 5): each position's error in feet, offense first.
    The result is (47, 50) with cell [i, j] centred on (i − 46.5, j − 24.5); for FIBA, (46, 50) from −45.5.
    """
    if court not in COURTS:
        raise WeaksideError(f"court must be {' or '.join(COURTS)}, not {court!r}")
    players = _as_floats(
        (offense_xy, offense_velocity, defense_xy, defense_velocity),
        PLAYERS,
        "positions and velocities must be four arrays of numbers, each of shape (5, 2)",
    )
    errors = (
        NO_ERROR
        if error is None
        else _as_floats(error, (2, ON_COURT), "error must be numbers of shape (2, 5)")
    )
    return _control(players, errors, court)


def _control(players: Floats, errors: Floats, court: str) -> Floats:
    surveys, shape = _survey(court)
    field = np.empty(shape, np.float32)
    _fill(players, errors, surveys, field)
    return field


def _as_floats(given: object, shape: tuple[int, ...], complaint: str) -> Floats:
    try:
        floats = np.array(given, np.float32, order="C")
    except (TypeError, ValueError):
        raise WeaksideError(complaint) from None
    if floats.shape != shape:
        raise WeaksideError(complaint)
    return floats


def tick_field(tick: Tick, models: ModelSet, court: str) -> Floats:
    """H for a tick, in the attack frame. It is zero with a defender missing, whose place is not a hole."""
    return _field(*_players(tick), models, court)


def tick_areas(tick: Tick, models: ModelSet, court: str) -> bytes:
    """H and which of its cells are in holes, as `pack_areas` writes them."""
    players, errors = _players(tick)
    field = _field(players, errors, models, court)
    packed = np.empty(2 * field.size, np.uint8)
    # The engine tells no hole in transition or from poor tracking, and then none is marked.
    size = _pack(field, players[0], bool(tick.holes), _survey(court)[0], packed)
    return packed[:size].tobytes()


def _players(tick: Tick) -> tuple[Floats, Floats]:
    """The players and their errors as `control` takes them, in the attack frame; NaN for a missing one."""
    turn, states, errors = -tick.attack_direction, [math.nan] * math.prod(PLAYERS), [0.0] * NO_ERROR.size
    slots = [0, 0]
    for player in tick.players:
        side = player.team_id != tick.team_id
        slot = slots[side]
        slots[side] += 1
        at = 4 * ON_COURT * side + 2 * slot
        states[at], states[at + 1] = turn * player.x, turn * player.y
        states[at + 2 * ON_COURT], states[at + 2 * ON_COURT + 1] = turn * player.vx, turn * player.vy
        if player.error:
            errors[ON_COURT * side + slot] = player.error * (1.0 if player.detected else EXTRAPOLATION)
    return np.array(states, np.float32).reshape(PLAYERS), np.array(errors, np.float32).reshape(NO_ERROR.shape)


def _field(players: Floats, errors: Floats, models: ModelSet, court: str) -> Floats:
    if math.isnan(players[2, -1, 0]):
        return np.zeros_like(models.value_map(court))
    field = _control(players, errors, court)
    field *= models.value_map(court)
    return field


def field_bytes(field: Floats) -> bytes:
    """H × 160 as one byte a cell, row by row from the baseline."""
    return bytes(np.minimum(field * BYTES_PER_POINT + 0.5, 255).astype(np.uint8, order="C"))
