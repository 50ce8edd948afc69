"""Scenes in, rows of features out: one row for each option that the handler has."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.court import Court, beyond_arc
from weakside.kernels.features.passes import BALL_SPEED, describe_frozen_pass, describe_threat
from weakside.kernels.features.record import DIMINISHING, FEATURES
from weakside.kernels.features.shots import describe_frozen_shot, describe_pressure, describe_spot
from weakside.kernels.records import NOBODY, OFFENSE, Floats, Record, Records
from weakside.kernels.routine import routine

SHOT_CLOCK, SECOND_CHANCE_CLOCK = 24.0, 14.0
GUESSED_CLOCK_FLOOR = 8.0  # s: a clock that is only guessed must not make a shot look desperate
CATCH_SECONDS = 0.1  # from the ball's arrival until he has it
LONGEST_LEAD = 0.8  # s: nobody holds a course for longer
SIDELINE_ROOM = 1.0  # ft: a player stops this far inside the sideline, and a cutter level with the rim
FAINT = 0.05  # of one defender: past this, each doubling of pressure or threat counts the same
ONE_DEFENDER = math.log(1 + 1 / FAINT)
FEATURE_COUNT = len(FEATURES)
FIRST_DIMINISHING = FEATURE_COUNT - len(DIMINISHING)


@routine
def seconds_to_shoot(scene: Record) -> float:
    left = scene.shot_clock
    if math.isnan(left):
        reset = SECOND_CHANCE_CLOCK if scene.chance > 1 else SHOT_CLOCK
        left = max(reset - scene.chance_time, GUESSED_CLOCK_FLOOR)
    if scene.game_clock < left:
        left = scene.game_clock
    return float(min(left, SHOT_CLOCK))


@routine
def run_on(position: float, travel: float, limit: float) -> float:
    """One coordinate after `travel`, stopping at ±`limit`, or at once for a player who is already past it."""
    return min(max(position + travel, min(position, -limit)), max(position, limit))


@routine
def describe_option(
    option: Record,
    features: Floats,
    row: int,
    court: Court,
    scene: Record,
    profiles: Records,
    slot: int,
    x: float,
    y: float,
    led: bool,
    frozen: bool,
) -> None:
    """Fill an OPTION, which is also that `row` of `features`, for the attacker in `slot` at (x, y).

    He stands there, unless he is `led` there by a pass. It is zero if he or the handler is missing.
    Unless `frozen`, a teammate runs on while the ball is in the air.
    """
    for column in range(FEATURE_COUNT):
        features[row, column] = 0.0
    if scene.handler == NOBODY or scene.player[OFFENSE, slot] == NOBODY:
        return
    option.shot_clock = seconds_to_shoot(scene)
    option.chance_time = scene.chance_time
    option.touch_time = scene.touch_time
    option.is_handler = slot == scene.handler and not led
    describe_frozen_shot(option, court, scene, slot, x, y)
    spot_x, spot_y, lead = x, y, 0.0
    if not option.is_handler:
        describe_frozen_pass(option, court, scene, x, y)
        if not frozen and not led:
            lead = min(CATCH_SECONDS + option.pass_length / BALL_SPEED, LONGEST_LEAD)
            spot_x = run_on(x, scene.velocity[OFFENSE, slot, 0] * lead, court.hoop_x)
            spot_y = run_on(y, scene.velocity[OFFENSE, slot, 1] * lead, court.half_width - SIDELINE_ROOM)
        describe_threat(option, scene, slot, spot_x, spot_y)
    option.spot_value = 3 if beyond_arc(court, spot_x, spot_y) > 0 else 2
    describe_spot(option, court, profiles[OFFENSE, slot], spot_x, spot_y)
    describe_pressure(option, court, scene, profiles, slot, x, y, lead)
    for column in range(FIRST_DIMINISHING, FEATURE_COUNT):
        features[row, column] = math.log(1 + features[row, column] * (1 / FAINT)) * (1 / ONE_DEFENDER)


@kernel(_nrt=False)
def describe_chosen(
    options: Records,
    features: Floats,
    court: Court,
    scenes: Records,
    indexes: NDArray[np.intp],
    slots: NDArray[np.intp],
    spots: Floats,
    profiles: Records,
    frozen: bool,
) -> None:
    """Fill `options`, the same number of them for each scene that `indexes` names.

    With no `slots`, a scene has a row for each of its five attackers. Otherwise it has one, for the attacker
    in that slot taking the ball at that row of `spots`.
    """
    rows_per_scene, led = len(options) // max(len(indexes), 1), len(slots) > 0
    for row in range(len(options)):
        index = indexes[row // rows_per_scene]
        scene, slot = scenes[index], slots[row] if led else row % rows_per_scene
        x = spots[row, 0] if led else scene.xy[OFFENSE, slot, 0]
        y = spots[row, 1] if led else scene.xy[OFFENSE, slot, 1]
        describe_option(options[row], features, row, court, scene, profiles[index], slot, x, y, led, frozen)
