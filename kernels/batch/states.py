"""What the value net and the double-team net are asked, once the odds are known."""

from weakside.kernels.batch.odds import SCALE, odds_of
from weakside.kernels.compile import kernel
from weakside.kernels.records import NOBODY, ON_COURT, PASS, SHOT, TICK, Records
from weakside.kernels.value.attackers import capped
from weakside.kernels.value.record import STATE_SIZE
from weakside.kernels.value.state import describe_tick


@kernel(_nrt=False)
def describe_states(batches: Records, start: int, stop: int, games: Records, styles: Records) -> int:
    """A STATE for each tick, pass and shot among a game's rows. `styles` go by code.

    Returns how many of the batch's rows so far ask for advice to the defense.
    """
    batch, memory = batches[0], games[0].carried.memory
    matrix = batch.states.matrix
    for index in range(start, stop):
        row = batch.rows[index]
        kind, found = row.facts.kind, row.found
        if kind not in (TICK, PASS, SHOT):
            continue
        found.space[0], found.space[1] = row.facts.space_holes, row.facts.space_open
        found.space[2] = row.facts.space_ball
        for slot in range(ON_COURT):
            passed, made, value = odds_of(batch, row, slot)
            found.odds[slot, 0], found.odds[slot, 1], found.odds[slot, 2] = (
                passed / SCALE,
                made / SCALE,
                value,
            )
            if slot == row.facts.handler:
                row.facts.known_make = made / SCALE
        for column in range(STATE_SIZE):
            matrix[index, column] = 0.0
        batch.fresh.run = NOBODY
        known = memory if kind == TICK else batch.fresh
        describe_tick(batch.states.states[index], row.court, row.scene, found, row.profiles, styles, known)
        memory.after_shot |= kind == SHOT
        for column in range(STATE_SIZE):
            matrix[index, column] = capped(matrix[index, column])
        if row.facts.defends:
            row.facts.defense = batch.defense_count
            batch.defense_count += 1
            for column in range(STATE_SIZE):
                batch.defenses[row.facts.defense, column] = matrix[index, column]
    return int(batch.defense_count)
