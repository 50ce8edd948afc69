"""What the pass and shot nets are asked: each attacker's option, and a pass into each hole."""

import math

import numpy as np

from weakside.kernels.compile import kernel
from weakside.kernels.features.options import describe_option
from weakside.kernels.records import NOBODY, OFFENSE, ON_COURT, PASS, SHOT, TICK, Record, Records
from weakside.kernels.routine import routine

SCALE = 1e4  # odds are given to four decimals, which keeps a tick small


@routine
def ask(batch: Record, at: int, row: Record, slot: int, x: float, y: float, led: bool, frozen: bool) -> None:
    options = batch.options
    option, matrix = options.options[at], options.matrix
    describe_option(option, matrix, at, row.court, row.scene, row.profiles, slot, x, y, led, frozen)


@kernel(_nrt=False)
def describe_options(batches: Records, stop: int, frozen: bool) -> int:
    """Fill the batch's options, for its rows with a handler who has a choice to make. Returns how many."""
    batch, count = batches[0], 0
    for index in range(stop):
        row = batch.rows[index]
        facts, xy = row.facts, row.scene.xy
        chooses = facts.handler != NOBODY and (facts.kind == TICK or facts.kind == PASS or facts.kind == SHOT)
        row.first_option = count if chooses else NOBODY
        if not chooses:
            continue
        for slot in range(ON_COURT):
            ask(batch, count, row, slot, xy[OFFENSE, slot, 0], xy[OFFENSE, slot, 1], False, frozen)
            count += 1
        for number in range(facts.first_hole, facts.first_hole + facts.hole_count):
            hole, turn = batch.holes[number], -facts.direction
            hole.option = NOBODY if hole.facts.cutter == facts.handler else count
            if hole.option != NOBODY:
                x, y = turn * hole.facts.aim_x, turn * hole.facts.aim_y
                ask(batch, count, row, hole.facts.cutter, x, y, True, frozen)
                count += 1
    return count


@routine
def odds_of(batch: Record, row: Record, slot: int) -> tuple[float, float, float]:
    """P(pass) and P(make), times SCALE and whole, and the shot's value. NaN with no such option."""
    if row.first_option == NOBODY or row.scene.player[OFFENSE, slot] == NOBODY:
        return math.nan, math.nan, math.nan
    at = row.first_option + slot
    passed = SCALE if slot == row.facts.handler else np.rint(batch.p_pass[at, 0] * SCALE)
    return passed, np.rint(batch.p_make[at, 0] * SCALE), np.float64(batch.options.options[at].spot_value)
