"""Which attacker holds the ball."""

import math

from weakside.kernels.records import NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import frame_before, newest, sample, slot_of
from weakside.kernels.tracker.scenes import describe, give_ball

GLANCE_SECONDS = 0.115  # the ball's motion relative to a player is taken over this long
CATCH_REACH = 3.0  # ft along the floor
KEEP_REACH = 4.0
DRIBBLE_REACH = 6.0  # a low ball pushed ahead on the break
IN_HAND = 2.2
HIGHEST_HOLD = 9.0  # ft
DRIBBLE_HEIGHT = 4.5
CATCH_SPEED = 14.0  # ft/s relative to the player: a faster ball is passing him by
LEAVING_SPEED = 9.0  # ft/s away from the holder
HANDOFF_MARGIN = 1.2  # ft nearer than the holder
CONTEST_MARGIN = 1.2  # ft: a defender this much nearer has it, or nobody has
UNSEEN_SECONDS = 0.6  # the holder keeps a ball that is hidden for this long
BOUNCE_BELOW, BOUNCE_OVER = 1.8, 2.4  # ft: a dribble goes under the first and back over the second
NET_SECONDS = 1.5  # nobody has a ball that has just dropped through the net
OVERHEAD_SECONDS = 0.5  # a ball with no height that was this lately at the hoop may be out of reach
OUT_OF_BOUNDS = 0.8  # ft past the line: he is inbounding


@routine
def relative_motion(row: Record, before: Record, side: int, slot: int) -> tuple[float, float, float]:
    """The ball's reach a glance ago, its speed relative to the player, and its speed away from him."""
    was = slot_of(before, side, row.player[side, slot])
    seconds = row.elapsed - before.elapsed
    if was == NOBODY or seconds == 0 or math.isnan(before.ball[0]):
        return float(row.reach[side, slot]), 0.0, 0.0
    dx = row.ball[0] - row.xy[side, slot, 0] - before.ball[0] + before.xy[side, was, 0]
    dy = row.ball[1] - row.xy[side, slot, 1] - before.ball[1] + before.xy[side, was, 1]
    earlier = float(before.reach[side, was])
    return earlier, math.sqrt(dx * dx + dy * dy) / seconds, (row.reach[side, slot] - earlier) / seconds


@routine
def catcher(state: Record, row: Record, before: Record) -> int:
    """The slot of the attacker who has the ball under control, or NOBODY."""
    side = state.offense
    if row.ball[2] > HIGHEST_HOLD or row.elapsed - state.through_net < NET_SECONDS or state.doubt > 0:
        return NOBODY
    if math.isnan(row.ball[2]) and row.elapsed - max(state.at_rim[0], state.at_rim[1]) < OVERHEAD_SECONDS:
        return NOBODY
    for slot in range(ON_COURT):
        reach = row.reach[side, slot]
        if reach == row.nearest[side] and reach < CATCH_REACH:
            earlier, speed, _ = relative_motion(row, before, side, slot)
            outside = max(
                abs(row.xy[side, slot, 0]) - state.court.half_length,
                abs(row.xy[side, slot, 1]) - state.court.half_width,
            )
            contested = row.nearest[1 - side] < reach - CONTEST_MARGIN
            if speed < CATCH_SPEED and earlier < KEEP_REACH and outside < OUT_OF_BOUNDS and not contested:
                return slot
    return NOBODY


@routine
def keeps_ball(state: Record, row: Record, before: Record, touch: Record, rival: int) -> bool:
    side = state.offense
    slot = slot_of(row, side, touch.player)
    if slot == NOBODY:
        return False
    reach = row.reach[side, slot]
    if math.isnan(reach):
        return bool(row.elapsed - touch.last_held <= UNSEEN_SECONDS)
    earlier, _, leaving = relative_motion(row, before, side, slot)
    if row.ball[2] > HIGHEST_HOLD or (reach > CATCH_REACH and leaving > LEAVING_SPEED):
        return False
    if reach > (DRIBBLE_REACH if row.ball[2] < DRIBBLE_HEIGHT else KEEP_REACH):
        return False
    if rival != NOBODY and rival != slot:
        rival_earlier, _, _ = relative_motion(row, before, side, rival)
        nearer = min(reach - row.reach[side, rival], earlier - rival_earlier)
        if nearer > HANDOFF_MARGIN and reach > IN_HAND:
            return False
    touch.last_held = row.elapsed
    if reach < IN_HAND or leaving < LEAVING_SPEED / 2:
        touch.release = state.count - 1
    if row.ball[2] < BOUNCE_BELOW:
        touch.ball_low = True
    elif row.ball[2] > BOUNCE_OVER and touch.ball_low:
        touch.ball_low = False
        touch.dribbles += 1
    return True


@routine
def start_touch(state: Record, touch: Record, frame: int, player: int) -> None:
    state.touch_number += 1
    touch.start = touch.last_held = sample(state, frame).elapsed
    touch.release, touch.player, touch.number = frame, player, state.touch_number
    touch.dribbles, touch.ball_low = 0, False
    describe(state, touch.scene, frame, state.offense, state.direction)
    give_ball(touch.scene, touch)


@routine
def follow_holder(state: Record) -> None:
    """Update the holder. A fumble that he gathers himself stays within his touch."""
    row = newest(state)
    before = sample(state, frame_before(state, row.elapsed - GLANCE_SECONDS))
    slot = catcher(state, row, before)
    touch = state.touches[max(state.touch_count - 1, 0)]
    if state.holder != NOBODY and keeps_ball(state, row, before, touch, slot):
        return
    state.holder = NOBODY if slot == NOBODY else row.player[state.offense, slot]
    if slot == NOBODY:
        return
    if state.touch_count and touch.player == state.holder and state.ball_high < touch.last_held:
        touch.last_held, touch.release = row.elapsed, state.count - 1
    else:
        start_touch(state, state.touches[state.touch_count], state.count - 1, state.holder)
        state.touch_count += 1
