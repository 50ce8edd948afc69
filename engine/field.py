"""The control field on request: for any ten players, or for a stored tick."""

import math

import numpy as np
from numpy.typing import ArrayLike

from weakside.engine.errors import WeaksideError
from weakside.engine.events import Tick
from weakside.engine.models.sets import ModelSet
from weakside.engine.valuers.survey import WORTHWHILE
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, OFFENSE, ON_COURT, Floats
from weakside.kernels.space.areas import pack_areas
from weakside.kernels.space.field import EXTRAPOLATION, Movement, control
from weakside.kernels.space.grid import cell_centres
from weakside.kernels.space.regions import REGION, SMALLEST_HOLE

BYTES_PER_POINT = 160
PAPER_MOVEMENT = Movement()
NO_ERROR = np.zeros((2, ON_COURT), np.float32)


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
        ((offense_xy, defense_xy), (offense_velocity, defense_velocity)),
        (2, 2, ON_COURT, 2),
        "positions and velocities must be four arrays of numbers, each of shape (5, 2)",
    )
    errors = (
        NO_ERROR
        if error is None
        else _as_floats(error, (2, ON_COURT), "error must be numbers of shape (2, 5)")
    )
    centres = cell_centres(court)
    field = np.empty(centres.shape[1:], np.float32)
    work = np.empty((3, 2, field.size), np.float32)
    control(players[0], players[1], errors, PAPER_MOVEMENT, centres.reshape(2, -1), work, field.ravel())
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
    return _field(_sides(tick), models, court)


def tick_areas(tick: Tick, models: ModelSet, court: str) -> bytes:
    """H and which of its cells are in holes, as `pack_areas` writes them."""
    sides = _sides(tick)
    field = _field(sides, models, court).ravel()
    # The engine tells no hole in transition or from poor tracking, and then none is marked.
    regions = np.empty(field.size // SMALLEST_HOLE if tick.holes else 0, REGION)
    offense = sides[OFFENSE, :, :2].copy()
    return pack_areas(field, WORTHWHILE, cell_centres(court).reshape(2, -1), offense, regions).tobytes()


def _sides(tick: Tick) -> Floats:
    """x, y, vx, vy and error in the attack frame: (2, 5, 5), offense first, with NaN for a missing player."""
    turn = -tick.attack_direction
    sides: list[list[tuple[float, ...]]] = [[], []]
    for player in tick.players:
        error = (player.error or 0.0) * (1.0 if player.detected else EXTRAPOLATION)
        state = (turn * player.x, turn * player.y, turn * player.vx, turn * player.vy, error)
        sides[OFFENSE if player.team_id == tick.team_id else DEFENSE].append(state)
    return np.array([side + [(np.nan,) * 5] * (ON_COURT - len(side)) for side in sides], np.float32)


def _field(sides: Floats, models: ModelSet, court: str) -> Floats:
    offense, defense = sides
    if math.isnan(defense[-1, 0]):
        return np.zeros_like(models.value_map(court))
    field = control_field(
        offense[:, :2], offense[:, 2:4], defense[:, :2], defense[:, 2:4], court, error=sides[..., 4]
    )
    field *= models.value_map(court)
    return field


def field_bytes(field: Floats) -> bytes:
    """H × 160 as one byte a cell, row by row from the baseline."""
    return bytes(np.minimum(field * BYTES_PER_POINT + 0.5, 255).astype(np.uint8, order="C"))
