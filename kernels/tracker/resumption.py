"""What the first frame after a cut says about the play before it.

Recorded games often stop at a whistle and go on at the free throws, which tells a foul from a miss.
"""

import math

from weakside.kernels.records import MAX_PLAYERS, NOBODY, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.examples import add
from weakside.kernels.tracker.history import newest

LINE_UP_FEATURES = 8
SAME_STOPPAGE = 3.0  # s of game clock: a cut that skips more leads to another play
LANE_SIDE = 2.5  # ft from the lane's edge, where rebounders stand for a free throw


@routine
def add_resumption(state: Record, example: Record, side: int, end: int, shooter: int) -> None:
    frame, court = state.next_frame, state.court
    skipped = newest(state).game_clock - frame.game_clock
    add(example, min(abs(skipped), 2 * SAME_STOPPAGE) if state.cut_ahead else math.nan)
    if not state.cut_ahead or abs(skipped) > SAME_STOPPAGE:
        for _ in range(LINE_UP_FEATURES):
            add(example, math.nan)
        return
    along_lane, depth, players, nearest, own = 0, 0.0, 0, math.inf, math.nan
    for team in range(2):
        for index in range(MAX_PLAYERS):
            x, y = end * frame.xy[team, index, 0], frame.xy[team, index, 1]
            if state.next_codes[team, index] == NOBODY or math.isnan(x):
                continue
            along_lane += x > court.free_throw_x and abs(abs(y) - court.lane_half_width) < LANE_SIDE
            depth, players = depth + x, players + 1
            if team == side:
                from_line = math.hypot(x - court.free_throw_x, y)
                nearest = min(nearest, from_line)
                own = from_line if state.next_codes[team, index] == shooter else own
    add(example, 1.0 * along_lane)
    add(example, depth / max(players, 1))
    add(example, min(nearest, 2 * court.half_length))
    add(example, own)
    add(example, frame.shot_clock)
    add(example, end * float(frame.ball[0]))
    add(example, abs(float(frame.ball[1])))
    add(example, float(frame.ball[2]))
