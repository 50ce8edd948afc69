"""One tick's field, space and holes, in one call."""

import math

from weakside.kernels.compile import kernel
from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.features.passes import BALL_SPEED
from weakside.kernels.lanes import WIDTH, every, first_lane, greatest, load, root, store
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.space.field import EXTRAPOLATION, arrival, course_of, enter, fill_field, odds_first
from weakside.kernels.space.grid import COLUMNS
from weakside.kernels.space.record import NO_HOLE
from weakside.kernels.space.regions import OFF_GRID, cell_at, find_regions, forget_holes, split_space

# Tracking is too poor for holes with this many players extrapolated, or a mean error over this many feet.
BLIND_PLAYERS, BLIND_ERROR = 8, 4.0
RELEASE = 0.3  # s to get a pass away
HALF_WORTH = 25.0  # ft: a pass this long takes about the half-life of an advantage
OPEN_ROOM, ROOM_SPREAD = 7.0, 2.0  # ft from the nearest defender at which a man is half open, give or take


@routine
def _weigh_by_ball(survey: Record, x: float, y: float) -> None:
    """The ball-aware field: V × P(an attacker and the ball both beat the defense there) / (1 + (d / 25)²)."""
    offense, defense = survey.teams[OFFENSE], survey.teams[DEFENSE]
    unseen, released = math.isnan(x + y), RELEASE - survey.movement.reaction
    for cell in range(0, survey.rows * COLUMNS, WIDTH):
        if not survey.unsorted[cell // COLUMNS] | survey.unsorted[(cell + WIDTH - 1) // COLUMNS]:
            continue  # only holes are ranked by it
        usable = load(survey.field, cell)
        if not unseen:
            dx, dy = load(survey.x, cell) - x, load(survey.y, cell) - y
            squared = dx * dx + dy * dy
            ready = greatest(load(offense.mean, cell), released + root(squared) * (1 / BALL_SPEED))
            variance = load(offense.variance, cell) + load(defense.variance, cell)
            first = odds_first(load(defense.mean, cell) - ready, variance)
            usable = load(survey.value, cell) * first / (1 + squared * (1 / HALF_WORTH**2))
        store(survey.usable, cell, usable)


@routine
def _best_open_shot(survey: Record, scene: Record) -> float:
    """The greatest of V × Φ((room − 7) / 2) / (1 + (d / 25)²) over the attackers, each d from the ball."""
    best = 0.0
    for slot in range(ON_COURT):
        x, y = scene.xy[OFFENSE, slot, 0], scene.xy[OFFENSE, slot, 1]
        cell = cell_at(survey, x, y)
        if cell != OFF_GRID:
            nearest = math.inf
            for defender in range(ON_COURT):
                dx, dy = scene.xy[DEFENSE, defender, 0] - x, scene.xy[DEFENSE, defender, 1] - y
                nearest = min(nearest, dx * dx + dy * dy)
            dx, dy = x - scene.ball[0], y - scene.ball[1]
            is_open = first_lane(odds_first(every(math.sqrt(nearest) - OPEN_ROOM), every(ROOM_SPREAD**2)))
            best = max(best, survey.value[cell] * is_open / (1 + (dx * dx + dy * dy) / HALF_WORTH**2))
    return best


@routine
def can_have_holes(scene: Record) -> bool:
    extrapolated, stated, error = 0, 0, 0.0
    for side in range(2):
        for slot in range(ON_COURT):
            extrapolated += scene.extrapolated[side, slot] != 0
            if not math.isnan(scene.error[side, slot]):
                stated += 1
                error += max(scene.error[side, slot], 0.0)
    return bool(scene.half_court and extrapolated < BLIND_PLAYERS and error <= BLIND_ERROR * stated)


@routine
def _choose_cutter(survey: Record, region: Record) -> None:
    soonest, top = math.inf, survey.movement.top_speed
    for slot in range(ON_COURT):
        course = course_of(survey.runners[OFFENSE, slot])
        seconds = first_lane(arrival(course, every(region.aim_x / top), every(region.aim_y / top), True))
        if seconds < soonest:  # which it is not for a missing player
            soonest, region.cutter = seconds, slot


@routine
def enter_scene(scene: Record, survey: Record) -> bool:
    """False with a defender missing, whose place is not a hole."""
    for slot in range(ON_COURT):
        if scene.player[DEFENSE, slot] == NOBODY:
            return False
        for side in range(2):
            error = scene.error[side, slot] * (EXTRAPOLATION if scene.extrapolated[side, slot] else 1.0)
            enter(survey, side, slot, scene.xy[side, slot], scene.velocity[side, slot], error)
    return True


@routine
def read_space(scene: Record, survey: Record) -> tuple[float, float, float]:
    """From the field: the space in holes, around open players and for the ball."""
    in_holes, in_reach = split_space(survey, scene.xy[OFFENSE])
    unseen = math.isnan(scene.ball[0] + scene.ball[1])
    return in_holes, in_reach, math.nan if unseen else _best_open_shot(survey, scene)


@routine
def survey_scene(scene: Record, survey: Record) -> tuple[float, float, float]:
    """The three of `read_space`, or NaN. Fills `count`, `labels` and `regions`, linked to the last holes."""
    count_before = forget_holes(survey)
    if not enter_scene(scene, survey):
        return math.nan, math.nan, math.nan
    fill_field(survey)
    space = read_space(scene, survey)
    if not can_have_holes(scene):
        return space
    _weigh_by_ball(survey, scene.ball[0], scene.ball[1])
    find_regions(survey, count_before)
    for hole in range(survey.count):
        _choose_cutter(survey, survey.regions[hole])
    under_ball = cell_at(survey, scene.ball[0], scene.ball[1])
    # A shot flying over a hole does not use it.
    if under_ball != OFF_GRID and survey.labels[under_ball] != NO_HOLE and not scene.ball[2] > RIM_HEIGHT:
        survey.regions[survey.labels[under_ball] - 1].entered = True
    return space


@kernel(_nrt=False)
def survey(scenes: Records, index: int, surveys: Records) -> tuple[float, float, float]:
    return survey_scene(scenes[index], surveys[0])
