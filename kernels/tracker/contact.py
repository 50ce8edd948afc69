"""How each player of a side stood to the ball over a few seconds, and which of them a classifier picks."""

import math

from weakside.kernels.records import NOBODY, ON_COURT, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.tracker.examples import add, keep
from weakside.kernels.tracker.forest import probability
from weakside.kernels.tracker.handler import CATCH_REACH, HIGHEST_HOLD, IN_HAND, relative_motion
from weakside.kernels.tracker.history import frame_before, frame_near, nearest_to, sample, slot_of

STEP = 0.12  # s between looks, whatever the frame rate
NOT_AT_ALL = 9.0  # s, or ft: further than any that is measured
HIGHEST_TOUCH = 11.0  # ft
HELD_SPEED = 11.0  # ft/s relative to the player
STRIDE_SECONDS = 0.48
# How firmly he has the ball, and for how many looks in a row that must last to be a spell.
TOUCHED, HELD, HELD_ALONE = 1, 2, 3
LOOKS = (0, 1, 2, 4)


@routine
def grip(row: Record, before: Record, side: int, player: int) -> int:
    slot = slot_of(row, side, player)
    if slot == NOBODY or not row.reach[side, slot] < CATCH_REACH or row.ball[2] > HIGHEST_TOUCH:
        return 0
    reach = row.reach[side, slot]
    _, speed, _ = relative_motion(row, before, side, slot)
    if speed < HELD_SPEED and reach == row.nearest[side] and not row.ball[2] > HIGHEST_HOLD:
        return HELD if row.nearest[1 - side] < reach else HELD_ALONE
    return TOUCHED if reach < IN_HAND else 0


@routine
def add_spells(state: Record, example: Record, start: float, stop: float) -> float:
    """Looking from `start` to `stop`, which may be earlier: his first spell with the ball at each grip.

    Adds how far off it is, its length, and all his time at that grip. Returns how far off he first held it.
    """
    step = STEP if stop > start else -STEP
    looks = min(int(abs(stop - start) / STEP + 1e-6) + 1, 60)
    touched = held = alone = 0  # a bit for each look
    before = sample(state, frame_before(state, start - step + 0.01))
    for look in range(looks):
        row = sample(state, frame_before(state, start + look * step + 0.01))
        firmness = grip(row, before, example.side, example.player)
        touched |= (firmness >= TOUCHED) << look
        held |= (firmness >= HELD) << look
        alone |= (firmness >= HELD_ALONE) << look
        before = row
    add_spell(example, touched, looks, LOOKS[TOUCHED])
    first_held = add_spell(example, held, looks, LOOKS[HELD])
    add_spell(example, alone, looks, LOOKS[HELD_ALONE])
    return first_held


@routine
def add_spell(example: Record, bits: int, looks: int, needed: int) -> float:
    first, length, streak, total = NOT_AT_ALL, 0, 0, 0
    for look in range(looks):
        streak = streak + 1 if (bits >> look) & 1 else 0
        total += streak > 0
        if streak >= needed and streak > length and (length == 0 or (look + 1 - streak) * STEP == first):
            first, length = (look + 1 - streak) * STEP, streak
    add(example, first)
    add(example, -length * STEP)
    add(example, -total * STEP)
    return first


@routine
def change_of_grip(state: Record, side: int, start: float, stop: float) -> tuple[float, float]:
    """When `side` last held the ball and the other first did, by the split that the most looks agree with."""
    lead = most = 0
    last_own, first_other = start, stop
    before = sample(state, frame_before(state, start - STEP + 0.01))
    for look in range(int((stop - start) / STEP + 1e-6) + 1):
        row = sample(state, frame_before(state, start + look * STEP + 0.01))
        nearer = side if row.nearest[side] < row.nearest[1 - side] else 1 - side
        for slot in range(ON_COURT):
            nearest = row.reach[nearer, slot] == row.nearest[nearer]
            if nearest and grip(row, before, nearer, row.player[nearer, slot]) == HELD_ALONE:
                lead += 1 if nearer == side else -1
                if lead > most:
                    most, last_own, first_other = lead, row.elapsed, stop
                elif nearer != side:
                    first_other = min(first_other, row.elapsed)
        before = row
    return last_own, first_other


@routine
def reach_at(state: Record, example: Record, elapsed: float, latest: float) -> float:
    frame = frame_near(state, elapsed)
    row = sample(state, frame)
    slot = slot_of(row, example.side, example.player)
    if frame < 0 or slot == NOBODY or elapsed > latest:
        return math.nan
    return float(row.reach[example.side, slot])


@routine
def add_collision(state: Record, example: Record, elapsed: float) -> None:
    """How he and the nearest defender met, and how near a teammate was: a charge, a screen, or nothing."""
    row, side = sample(state, frame_before(state, elapsed)), example.side
    earlier = sample(state, frame_before(state, elapsed - STRIDE_SECONDS))
    slot = max(slot_of(row, side, example.player), 0)
    x, y = row.xy[side, slot, 0], row.xy[side, slot, 1]
    defender, gap = nearest_to(row, 1 - side, x, y, NOBODY)
    add(example, gap)
    add(example, nearest_to(row, side, x, y, slot)[1])
    add(example, float(row.reach[1 - side, defender]))
    for role in range(2):
        team, now = side ^ role, defender if role else slot
        was = max(slot_of(earlier, team, row.player[team, now]), 0)
        dx = row.xy[team, now, 0] - earlier.xy[team, was, 0]
        add(example, math.hypot(dx, row.xy[team, now, 1] - earlier.xy[team, was, 1]))


@routine
def add_margins(examples: Records) -> None:
    """For each feature so far, by how much each of the five exceeds the lowest of his teammates."""
    for feature in range(examples[0].feature_count):
        for slot in range(ON_COURT):
            lowest = math.inf
            for other in range(ON_COURT):
                if other != slot and examples[other].features[feature] < lowest:
                    lowest = examples[other].features[feature]
            add(examples[slot], examples[slot].features[feature] - lowest if lowest < math.inf else math.nan)


@routine
def pick(out: Record, forest: Records, examples: Records, sure: float) -> int:
    """The slot of the likeliest of five, if his probability is at least `sure`; else NOBODY."""
    best, highest, total = NOBODY, 0.0, 0.0
    for slot in range(ON_COURT):
        if examples[slot].player != NOBODY:
            keep(out, examples[slot])
            odds = probability(forest, examples[slot].model, examples[slot].features)
            total += odds
            if odds > highest:
                best, highest = slot, odds
    return best if highest >= sure * max(total, 1.0) else NOBODY
