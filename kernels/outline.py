"""Scenes as events give them: back in fixed court coordinates, and rounded so that a tick stays small."""

import numpy as np

from weakside.kernels.compile import kernel
from weakside.kernels.records import NOBODY, OFFENSE, ON_COURT, Records
from weakside.kernels.routine import routine

HEADING = np.dtype(
    [(name, "i4") for name in ("kind", "period", "possession", "chance", "offense", "direction", "handler")]
    + [(name, "i4") for name in ("home_score", "away_score")]
    + [(name, "f8") for name in ("time", "game_clock", "shot_clock", "ball_x", "ball_y", "ball_z")]
    + [("half_court", "?")],
    align=True,
)
FIGURE = np.dtype(
    [("player", "i4"), *((name, "f8") for name in ("x", "y", "vx", "vy", "error")), ("detected", "?")],
    align=True,
)


@routine
def hundredths(value: float) -> float:
    return float(np.rint(value * 100) / 100 + 0.0)  # the sum turns −0 into 0


@kernel(_nrt=False)
def outline(readings: Records, scenes: Records, headings: Records, figures: Records) -> None:
    """Fill a HEADING for each reading, and ten FIGUREs: the offense, then the defense."""
    for index in range(len(scenes)):
        reading, scene, heading = readings[index], scenes[index], headings[index]
        turn = -scene.direction
        heading.kind, heading.period = reading.kind, reading.period
        heading.time, heading.game_clock = reading.time, reading.game_clock
        heading.possession, heading.chance = scene.possession, scene.chance
        heading.offense, heading.direction = scene.offense, scene.direction
        heading.handler = NOBODY if scene.handler == NOBODY else scene.player[OFFENSE, scene.handler]
        heading.home_score, heading.away_score = scene.score[0], scene.score[1]
        heading.shot_clock, heading.half_court = hundredths(scene.shot_clock), scene.half_court
        heading.ball_x, heading.ball_y = hundredths(turn * scene.ball[0]), hundredths(turn * scene.ball[1])
        heading.ball_z = hundredths(scene.ball[2])
        for role in range(2):
            for slot in range(ON_COURT):
                figure = figures[index, role, slot]
                figure.player, figure.error = scene.player[role, slot], hundredths(scene.error[role, slot])
                figure.detected = scene.extrapolated[role, slot] == 0
                figure.x = hundredths(turn * scene.xy[role, slot, 0])
                figure.y = hundredths(turn * scene.xy[role, slot, 1])
                figure.vx = hundredths(turn * scene.velocity[role, slot, 0])
                figure.vy = hundredths(turn * scene.velocity[role, slot, 1])
