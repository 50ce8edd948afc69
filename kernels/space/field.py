"""The control field: the probability that the offense reaches each cell before the defense does.

From "Holes in the Defense". Each player's arrival time is Gaussian, and a team's five are folded into one by
Clark's (1961) moments of a minimum.
"""

import math

from weakside.kernels.compile import kernel
from weakside.kernels.lanes import (
    WIDTH,
    Lanes,
    every,
    greatest,
    if_less,
    least,
    load,
    magnitude,
    root,
    rough_inverse_root,
    store,
)
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Floats, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.space.grid import COLUMNS

NEVER = 1e3  # seconds: when a team with nobody on the floor arrives
CERTAIN = 4.5  # standard deviations, beyond which a tail is under 4e-6
EXTRAPOLATION = 1.5  # how much more the error counts for a player whom the cameras did not see

Course = tuple[float, float, float, float, float]
Uncertainty = tuple[float, float, float]


@routine
def _normal_tail(z: Lanes) -> tuple[Lanes, Lanes]:
    """1 − Φ(z), and the mean excess φ(z) − z (1 − Φ(z)), for 0 ≤ z ≤ CERTAIN: good to 2.4e-4 and 7.5e-5."""
    excess = 0.8914639 + z * (-0.1390727 + z * (-0.02317169 + z * 0.003765558))
    for _ in range(3):
        excess = excess * excess
    return excess * (1.252962 + z * (0.5777566 + z * 0.07212202)), excess


@routine
def odds_first(lead: Lanes, variance: Lanes) -> Lanes:
    """Φ(lead / √variance): the probability of arriving first with that lead in seconds."""
    behind, _ = _normal_tail(least(magnitude(lead) / root(variance), CERTAIN))
    return if_less(0, lead, 1 - behind, behind)


@routine
def enter(survey: Record, side: int, slot: int, xy: Floats, velocity: Floats, error: float) -> None:
    """Put a player where he is once he has reacted. A velocity or an error of NaN is none."""
    movement, runner = survey.movement, survey.runners[side, slot]
    vx, vy = velocity[0] * movement.momentum, velocity[1] * movement.momentum
    if math.isnan(vx + vy):
        vx = vy = 0.0
    x, y = xy[0] + movement.reaction * vx, xy[1] + movement.reaction * vy
    runner.x, runner.y = math.nan if math.isnan(y) else x / movement.top_speed, y / movement.top_speed
    unit = 1 / math.sqrt(2 * movement.acceleration * movement.top_speed)
    runner.vx, runner.vy, runner.top = vx * unit, vy * unit, movement.top_speed * unit
    doubt = movement.error_cost * error if error > 0 else 0.0
    runner.least_variance = movement.indecision * movement.indecision + doubt * doubt


@routine
def _uncertainty_of(runner: Record, movement: Record) -> Uncertainty:
    """The variance grows with the square of the whole time, reaction and all: that quadratic's terms."""
    growth, reaction = movement.growth * movement.growth, movement.reaction
    return runner.least_variance + growth * reaction * reaction, 2 * growth * reaction, growth


@routine
def _variance(uncertainty: Uncertainty, mean: Lanes) -> Lanes:
    return uncertainty[0] + mean * (uncertainty[1] + mean * uncertainty[2])


@routine
def course_of(runner: Record) -> Course:
    """Read once, outside the loop that calls `arrival`."""
    return runner.x, runner.y, runner.vx, runner.vy, runner.top


@routine
def arrival(course: Course, x: Lanes, y: Lanes, near: bool) -> Lanes:
    """A player's mean time from reacting to arriving. Unless `near`, he reaches his top speed s on the way.

    With d the distance, u his speed toward the spot and w = √(u² + 2ad) the speed he would reach with no top
    speed, it is d / s + (s − u)² / 2as, less (s − w)² / 2as where w < s: the paper's two cases in one.
    The spots are in a RUNNER's units.
    """
    from_x, from_y, vx, vy, top = course
    dx, dy = x - from_x, y - from_y
    distance = root(dx * dx + (dy * dy + 1e-15))
    toward = (dx * vx + dy * vy) / distance
    if vx * vx + vy * vy > top * top:
        toward = greatest(least(toward, top), -top)
    mean = (top - toward) * (top - toward) + distance
    if near:
        unreached = top - least(root(toward * toward + distance), top)
        mean = mean - unreached * unreached
    return mean


@routine
def near_cells(survey: Record, runner: Record) -> tuple[int, int]:
    """Lanes that start between these two cells may hold one that he gets to before reaching his top speed."""
    movement, row = survey.movement, runner.x * survey.movement.top_speed - survey.x[0]
    run_up = movement.top_speed * movement.top_speed / (2 * movement.acceleration)
    first, stop = max(0.0, min(row - run_up + 1, survey.rows)), max(0.0, min(row + run_up + 1, survey.rows))
    return int(first) * COLUMNS - WIDTH, int(stop) * COLUMNS


@routine
def _begin_fold(survey: Record, team: Record, uncertainty: Uncertainty) -> None:
    """Keep the earlier of a team's arrival and the player's, and how far apart they are."""
    for cell in range(0, survey.rows * COLUMNS, WIDTH):
        mean, team_mean = load(survey.arrival, cell), load(team.mean, cell)
        variance, team_variance = _variance(uncertainty, mean), load(team.variance, cell)
        both, early = variance + team_variance, if_less(mean, team_mean, variance, team_variance)
        per_spread = rough_inverse_root(both)
        store(survey.z, cell, least(magnitude(mean - team_mean) * per_spread, CERTAIN))
        store(survey.spread, cell, both * per_spread)
        store(survey.arrival, cell, both - early - early)  # now the later one's variance less the earlier's
        store(team.mean, cell, least(mean, team_mean))
        store(team.variance, cell, early)


@routine
def _end_fold(survey: Record, team: Record, cell: int) -> None:
    """Clark's moments of the earlier of two arrivals, written around the earlier mean so nothing cancels."""
    z, spread = load(survey.z, cell), load(survey.spread, cell)
    tail, excess = _normal_tail(z)
    gain = spread * excess
    variance = load(team.variance, cell) + load(survey.arrival, cell) * tail
    store(team.mean, cell, load(team.mean, cell) - gain)
    store(team.variance, cell, variance - gain * (gain + z * spread))


@routine
def _add_player(survey: Record, runner: Record, team: Record, first: bool, unended: int) -> None:
    """The fold begun for side `unended` ends in the same loop, multiplying while the arrival is dividing."""
    course, uncertainty = course_of(runner), _uncertainty_of(runner, survey.movement)
    near_from, near_to = near_cells(survey, runner)
    for cell in range(0, survey.rows * COLUMNS, WIDTH):
        if unended != NOBODY:
            _end_fold(survey, survey.teams[unended], cell)
        mean = arrival(course, load(survey.run_x, cell), load(survey.run_y, cell), near_from < cell < near_to)
        if first:
            store(team.mean, cell, mean)
            store(team.variance, cell, _variance(uncertainty, mean))
        else:
            store(survey.arrival, cell, mean)
    if not first:
        _begin_fold(survey, team, uncertainty)


@routine
def fill_field(survey: Record) -> None:
    """From the ten players entered, each team's arrival and the field."""
    unended, cells = NOBODY, survey.rows * COLUMNS
    for side in range(2):
        team, first = survey.teams[side], True
        for slot in range(ON_COURT):
            if not math.isnan(survey.runners[side, slot].x):
                _add_player(survey, survey.runners[side, slot], team, first, unended)
                unended, first = NOBODY if first else side, False
        for cell in range(0, cells if first else 0, WIDTH):
            store(team.mean, cell, every(NEVER))
            store(team.variance, cell, every(1))
    for cell in range(0, 0 if unended == NOBODY else cells, WIDTH):
        _end_fold(survey, survey.teams[unended], cell)
    offense, defense = survey.teams[OFFENSE], survey.teams[DEFENSE]
    for cell in range(0, cells, WIDTH):
        lead = load(defense.mean, cell) - load(offense.mean, cell)
        won = odds_first(lead, load(offense.variance, cell) + load(defense.variance, cell))
        store(survey.field, cell, won * load(survey.value, cell))


@routine
def copy(source: Floats, target: Floats, cells: int) -> None:
    for cell in range(0, cells, WIDTH):
        start = min(cell, cells - WIDTH)
        store(target, start, load(source, start))


@kernel(_nrt=False)
def control(players: Floats, error: Floats, surveys: Records, out: Floats) -> None:
    """Fill `out`, of the survey's rows and columns, with the field. A player at NaN is left out.

    `players` is (4, 5, 2): the offense's positions and velocities, then the defense's. `error` is (2, 5).
    """
    survey = surveys[0]
    for side in range(2):
        for slot in range(ON_COURT):
            enter(survey, side, slot, players[2 * side, slot], players[2 * side + 1, slot], error[side, slot])
    fill_field(survey)
    copy(survey.field, out, out.size)
