"""The control field: the probability that the offense reaches each cell before the defense does.

From "Holes in the Defense". Each player's arrival time is Gaussian, and a team's five are folded into one by
Clark's (1961) moments of a minimum. Every inner loop runs over contiguous float32 cells with no branch and
no float64, so that it compiles to vector instructions.
"""

import math
from typing import NamedTuple

import numpy as np

from weakside.kernels.compile import kernel, part
from weakside.kernels.records import DEFENSE, OFFENSE, ON_COURT, Floats

f32 = np.float32
Course = tuple[np.float32, np.float32, np.float32, np.float32]
# Full fastmath would trade square roots for estimates and Newton steps, which is slower.
VECTOR_MATH = {"contract", "nsz", "nnan", "ninf"}
NEVER = 1e3  # seconds: when a team with nobody on the floor arrives
CERTAIN = 4.5  # standard deviations, beyond which a tail is under 4e-6
EXTRAPOLATION = 1.5  # how much more the error counts for a player whom the cameras did not see
MEAN, VARIANCE = 0, 1
ARRIVING = 2  # in the work array, after OFFENSE and DEFENSE: the player being folded in


class Movement(NamedTuple):
    """How every player gets to a spot. The defaults are the paper's."""

    reaction: float = 0.2  # s on his present course
    acceleration: float = 20.0  # ft/s²
    top_speed: float = 20.0  # ft/s
    momentum: float = 1.0  # how much of his velocity counts
    indecision: float = 0.15  # s: the least uncertainty
    growth: float = 0.1  # uncertainty for each second of running
    error_cost: float = 0.1  # s of uncertainty for each foot of tracking error


@part(inline="always")
def _eighth_power(root: np.float32) -> np.float32:
    square = root * root
    fourth = square * square
    return fourth * fourth


@part(inline="always")
def _tail(z: np.float32) -> np.float32:
    """1 − Φ(z) for 0 ≤ z ≤ CERTAIN: a minimax fit, good to 2.5e-4."""
    return _eighth_power(
        f32(0.9169475) + z * (f32(-0.09008004) + z * (f32(-0.03662499) + z * f32(0.004128225)))
    )


@part(inline="always")
def _overshoot(z: np.float32) -> np.float32:
    """φ(z) − z (1 − Φ(z)), a standard normal's mean excess over z, for 0 ≤ z ≤ CERTAIN: good to 7.5e-5."""
    return _eighth_power(
        f32(0.8914639) + z * (f32(-0.1390727) + z * (f32(-0.02317169) + z * f32(0.003765558)))
    )


@part()
def course(xy: Floats, velocity: Floats, movement: Movement) -> Course:
    """Where a player is once he has reacted, and his velocity. An unknown velocity is none."""
    vx, vy = velocity[0] * movement.momentum, velocity[1] * movement.momentum
    if math.isnan(vx + vy):
        vx = vy = 0.0
    return f32(xy[0] + movement.reaction * vx), f32(xy[1] + movement.reaction * vy), f32(vx), f32(vy)


@part(fastmath=VECTOR_MATH)
def arrive(cells: Floats, start: Course, floor: float, movement: Movement, out: Floats) -> None:
    """The mean and variance of one player's arrival time at each cell; `floor` is the least variance.

    With d the distance, u his speed toward the cell and w = √(u² + 2ad) the speed he would reach with no top
    speed s, the mean is r + (w − u) / a, plus (w − s)² / 2as where w > s: the paper's two cases in one.
    """
    x, y, vx, vy = start
    top, twice_acceleration = f32(movement.top_speed), f32(2 * movement.acceleration)
    per_speed, per_excess = f32(1 / movement.acceleration), f32(0.5 / movement.top_speed)
    reaction, growth = f32(movement.reaction), f32(movement.growth * movement.growth)
    # Two short loops keep the processor's divider busier than one long one.
    distance, speed = out[MEAN], out[VARIANCE]
    for cell in range(out.shape[1]):
        dx, dy = cells[0, cell] - x, cells[1, cell] - y
        distance[cell] = np.sqrt(dx * dx + dy * dy + f32(1e-12))
        speed[cell] = (dx * vx + dy * vy) / distance[cell]
    for cell in range(out.shape[1]):
        toward = max(min(speed[cell], top), -top)
        reached = np.sqrt(toward * toward + twice_acceleration * distance[cell])
        excess = max(reached - top, f32(0))
        mean = reaction + (reached - toward + excess * excess * per_excess) * per_speed
        distance[cell] = mean
        speed[cell] = f32(floor) + growth * mean * mean


@part(fastmath=VECTOR_MATH)
def _fold(team: Floats, player: Floats) -> None:
    """Clark's moments of the earlier of two arrivals, written around the earlier mean so nothing cancels."""
    for cell in range(team.shape[1]):
        mean, other_mean = team[MEAN, cell], player[MEAN, cell]
        variance, other_variance = team[VARIANCE, cell], player[VARIANCE, cell]
        spread = np.sqrt(variance + other_variance)
        gap = abs(mean - other_mean)
        z = min(gap / spread, f32(CERTAIN))
        gain = spread * _overshoot(z)
        early = variance if mean < other_mean else other_variance
        late = other_variance if mean < other_mean else variance
        team[MEAN, cell] = min(mean, other_mean) - gain
        team[VARIANCE, cell] = early + (late - early) * _tail(z) - gain * (gain + gap)


@part(inline="always")
def odds_first(lead: np.float32, variance: np.float32) -> np.float32:
    """Φ(lead / √variance): the probability of arriving first with that lead in seconds."""
    behind = _tail(min(abs(lead) / np.sqrt(variance), f32(CERTAIN)))
    return f32(1) - behind if lead > 0 else behind


@part(fastmath=VECTOR_MATH)
def _race(offense: Floats, defense: Floats, out: Floats) -> None:
    for cell in range(offense.shape[1]):
        lead = defense[MEAN, cell] - offense[MEAN, cell]
        out[cell] = odds_first(lead, offense[VARIANCE, cell] + defense[VARIANCE, cell])


@kernel()
def control(
    xy: Floats, velocity: Floats, error: Floats, movement: Movement, cells: Floats, work: Floats, out: Floats
) -> None:
    """Fill `out` with P(offense first), and `work[side]` with that side's arrival time: mean and variance.

    `xy` and `velocity` are (2, 5, 2) and `error` (2, 5), offense first; a player at NaN is left out, and an
    error of NaN is none. `cells` is (2, n), `work` (3, 2, n) and `out` (n,).
    """
    for side in range(2):
        present = 0
        for slot in range(ON_COURT):
            start = course(xy[side, slot], velocity[side, slot], movement)
            if math.isnan(start[0] + start[1]):
                continue
            doubt = movement.error_cost * error[side, slot] if error[side, slot] > 0 else 0.0
            floor = movement.indecision * movement.indecision + doubt * doubt
            arrive(cells, start, floor, movement, work[ARRIVING if present else side])
            if present:
                _fold(work[side], work[ARRIVING])
            present += 1
        if not present:
            for cell in range(len(out)):
                work[side, MEAN, cell], work[side, VARIANCE, cell] = NEVER, 1.0
    _race(work[OFFENSE], work[DEFENSE], out)
