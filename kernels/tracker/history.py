"""Looking back over the frames since the last cut. Windows are in seconds, so any frame rate reads alike."""

import math

from weakside.kernels.records import NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.state import HISTORY

NO_FRAME = -1
EDGE_SECONDS = 0.06  # a time this near the first or last frame still counts as seen


@routine
def sample(state: Record, frame: int) -> Record:
    return state.history[frame & (HISTORY - 1)]


@routine
def newest(state: Record) -> Record:
    return sample(state, state.count - 1)


@routine
def oldest_frame(state: Record) -> int:
    return int(max(state.first, state.count - HISTORY + 1))


@routine
def frame_before(state: Record, elapsed: float) -> int:
    """The last frame at or before a time, or else the oldest."""
    oldest, last = oldest_frame(state), int(state.count - 1)
    # Frames come at a steady rate, so this guess is seldom more than one off.
    back = (newest(state).elapsed - elapsed) / state.frame_step
    frame = last - int(max(back, 0.0)) if back < last - oldest else oldest
    while frame < last and sample(state, frame + 1).elapsed <= elapsed + 1e-6:
        frame += 1
    while frame > oldest and sample(state, frame).elapsed > elapsed + 1e-6:
        frame -= 1
    return frame


@routine
def frame_near(state: Record, elapsed: float) -> int:
    """The frame nearest to a time, or NO_FRAME if that is before the cut or still to come."""
    frame = frame_before(state, elapsed)
    late = elapsed - sample(state, frame).elapsed
    if frame == state.count - 1 or late < 0:
        return frame if abs(late) <= EDGE_SECONDS else NO_FRAME
    return frame + 1 if sample(state, frame + 1).elapsed - elapsed < late - 1e-6 else frame


@routine
def ball_at(state: Record, elapsed: float) -> tuple[float, float, float]:
    if frame_near(state, elapsed) == NO_FRAME:
        return math.nan, math.nan, math.nan
    frame = frame_before(state, elapsed)
    before, after = sample(state, frame), sample(state, min(frame + 1, state.count - 1))
    share = max(0.0, min(1.0, (elapsed - before.elapsed) / max(after.elapsed - before.elapsed, 1e-3)))
    a, b = before.ball, after.ball
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])


@routine
def slot_of(row: Record, side: int, player: int) -> int:
    if player != NOBODY:
        for slot in range(ON_COURT):
            if row.player[side, slot] == player:
                return slot
    return NOBODY


@routine
def nearest_to(row: Record, side: int, x: float, y: float, other_than: int) -> tuple[int, float]:
    """The slot of a side's nearest player to a spot, and his distance, which is NaN if nobody is seen."""
    nearest, least = 0, math.inf
    for slot in range(ON_COURT):
        squared = (row.xy[side, slot, 0] - x) ** 2 + (row.xy[side, slot, 1] - y) ** 2
        if squared < least and slot != other_than:
            nearest, least = slot, squared
    return nearest, math.sqrt(least) if least < math.inf else math.nan


@routine
def hoop_distance(state: Record, direction: int, x: float, y: float) -> float:
    """Along the floor, to the hoop attacked in `direction`."""
    return math.sqrt((x - direction * state.court.hoop_x) ** 2 + y * y)
