"""The control field on request: for any ten players, or for a stored tick."""

import numpy as np
from numpy.typing import ArrayLike

from weakside.engine.errors import WeaksideError
from weakside.engine.events import Tick
from weakside.engine.models.sets import ModelSet
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, OFFENSE, ON_COURT, Floats
from weakside.kernels.space.field import EXTRAPOLATION, Movement, control
from weakside.kernels.space.grid import cell_centres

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
    turn = -tick.attack_direction
    sides: list[list[tuple[float, ...]]] = [[], []]
    for player in tick.players:
        error = (player.error or 0.0) * (1.0 if player.detected else EXTRAPOLATION)
        state = (turn * player.x, turn * player.y, turn * player.vx, turn * player.vy, error)
        sides[OFFENSE if player.team_id == tick.team_id else DEFENSE].append(state)
    if len(sides[DEFENSE]) < ON_COURT:
        return np.zeros_like(models.value_map(court))
    sides[OFFENSE] += [(np.nan,) * 5] * (ON_COURT - len(sides[OFFENSE]))
    states = np.array(sides, np.float32)
    offense, defense = states
    field = control_field(
        offense[:, :2], offense[:, 2:4], defense[:, :2], defense[:, 2:4], court, error=states[..., 4]
    )
    field *= models.value_map(court)
    return field


def field_bytes(field: Floats) -> bytes:
    """H × 160 as one byte a cell, row by row from the baseline."""
    return bytes(np.minimum(field * BYTES_PER_POINT + 0.5, 255).astype(np.uint8, order="C"))
