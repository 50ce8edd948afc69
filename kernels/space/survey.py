"""One tick's field, space and holes, in one call."""

import math

import numpy as np

from weakside.kernels.actions.double_teams import gap
from weakside.kernels.compile import kernel, part
from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.features.passes import BALL_SPEED
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Floats, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.space.field import (
    EXTRAPOLATION,
    MEAN,
    VARIANCE,
    VECTOR_MATH,
    Movement,
    arrive,
    control,
    course,
    f32,
    odds_first,
)
from weakside.kernels.space.regions import (
    NO_HOLE,
    OFF_GRID,
    Labels,
    cell_at,
    find_regions,
    link_regions,
    split_space,
)

# Tracking is too poor for holes with this many players extrapolated, or a mean error over this many feet.
BLIND_PLAYERS, BLIND_ERROR = 8, 4.0
RELEASE = 0.3  # s to get a pass away
HALF_WORTH = 25.0  # ft: a pass this long takes about the half-life of an advantage
OPEN_ROOM, ROOM_SPREAD = 7.0, 2.0  # ft from the nearest defender at which a man is half open, give or take


@part(fastmath=VECTOR_MATH)
def _weigh_by_ball(x: float, y: float, cells: Floats, value: Floats, work: Floats, usable: Floats) -> None:
    """The ball-aware field: V × P(an attacker and the ball both beat the defense there) / (1 + (d / 25)²)."""
    for cell in range(len(usable)):
        dx, dy = cells[0, cell] - f32(x), cells[1, cell] - f32(y)
        squared = dx * dx + dy * dy
        ready = max(work[OFFENSE, MEAN, cell], f32(RELEASE) + np.sqrt(squared) * f32(1 / BALL_SPEED))
        variance = work[OFFENSE, VARIANCE, cell] + work[DEFENSE, VARIANCE, cell]
        first = odds_first(work[DEFENSE, MEAN, cell] - ready, variance)
        usable[cell] = value[cell] * first / (f32(1) + squared * f32(1 / HALF_WORTH**2))


@part()
def _best_open_shot(scene: Record, cells: Floats, value: Floats) -> float:
    """The greatest of V × Φ((room − 7) / 2) / (1 + (d / 25)²) over the attackers, each d from the ball."""
    best = 0.0
    for slot in range(ON_COURT):
        x, y = scene.xy[OFFENSE, slot, 0], scene.xy[OFFENSE, slot, 1]
        cell = cell_at(cells, x, y)
        if cell != OFF_GRID:
            room = math.inf
            for defender in range(ON_COURT):
                room = min(room, gap(scene, defender, slot))
            squared = (x - scene.ball[0]) ** 2 + (y - scene.ball[1]) ** 2
            is_open = odds_first(f32(room - OPEN_ROOM), f32(ROOM_SPREAD**2))
            best = max(best, value[cell] * is_open / (1 + squared / HALF_WORTH**2))
    return best


@routine
def _is_blind(scene: Record) -> bool:
    extrapolated, stated, error = 0, 0, 0.0
    for side in range(2):
        for slot in range(ON_COURT):
            extrapolated += scene.extrapolated[side, slot] != 0
            if not math.isnan(scene.error[side, slot]):
                stated += 1
                error += max(scene.error[side, slot], 0.0)
    return extrapolated >= BLIND_PLAYERS or error > BLIND_ERROR * stated


@part()
def _choose_cutters(scene: Record, movement: Movement, count: int, regions: Records) -> None:
    spots, times = np.empty((2, count), np.float32), np.empty((2, count), np.float32)
    soonest = np.empty(count, np.float32)
    for hole in range(count):
        spots[0, hole], spots[1, hole], soonest[hole] = regions[hole].aim_x, regions[hole].aim_y, np.inf
    for slot in range(ON_COURT):
        if scene.player[OFFENSE, slot] != NOBODY:
            arrive(
                spots,
                course(scene.xy[OFFENSE, slot], scene.velocity[OFFENSE, slot], movement),
                0.0,
                movement,
                times,
            )
            for hole in range(count):
                if times[MEAN, hole] < soonest[hole]:
                    soonest[hole], regions[hole].cutter = times[MEAN, hole], slot


@kernel()
def survey(
    scenes: Records,
    index: int,
    movement: Movement,
    worthwhile: float,
    cells: Floats,
    value: Floats,
    work: Floats,
    field: Floats,
    labels: Labels,
    before: Labels,
    count_before: int,
    regions: Records,
) -> tuple[float, float, float, int]:
    """For `scenes[index]`: the space in holes, around open players and for the ball, and how many holes.

    Fills `field` with H, `labels` and `regions`, whose parents are among the holes labelled in `before`.
    With a defender missing, space is unknown: NaN, and no holes.
    """
    scene = scenes[index]
    error = np.empty((2, ON_COURT), np.float32)
    for slot in range(ON_COURT):
        if scene.player[DEFENSE, slot] == NOBODY:
            return np.nan, np.nan, np.nan, 0
        for side in range(2):
            error[side, slot] = scene.error[side, slot] * (
                EXTRAPOLATION if scene.extrapolated[side, slot] else 1.0
            )
    control(scene.xy, scene.velocity, error, movement, cells, work, field)
    for cell in range(len(field)):
        field[cell] *= value[cell]
    in_holes, in_reach = split_space(field, worthwhile, cells, scene.xy[OFFENSE], labels)
    usable, for_ball = field, np.nan
    if not math.isnan(scene.ball[0] + scene.ball[1]):
        usable = np.empty(len(field), np.float32)
        _weigh_by_ball(scene.ball[0], scene.ball[1], cells, value, work, usable)
        for_ball = _best_open_shot(scene, cells, value)
    if not scene.half_court or _is_blind(scene):
        return in_holes, in_reach, for_ball, 0

    count = find_regions(field, usable, worthwhile, cells, labels, regions)
    if count_before:
        link_regions(labels, before, count, count_before, regions)
    _choose_cutters(scene, movement, count, regions)
    under_ball = cell_at(cells, scene.ball[0], scene.ball[1])
    # A shot flying over a hole does not use it.
    if under_ball != OFF_GRID and labels[under_ball] != NO_HOLE and not scene.ball[2] > RIM_HEIGHT:
        regions[labels[under_ball] - 1].entered = True
    return in_holes, in_reach, for_ball, count
