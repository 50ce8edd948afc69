"""Actions over a game's rows, and how long ago each kind was last seen."""

import math

from weakside.kernels.actions.detect import KINDS, NEW_LINEUP, add_blank, add_scene, start_afresh
from weakside.kernels.actions.history import AHEAD, NOW
from weakside.kernels.compile import kernel
from weakside.kernels.records import NOBODY, STOPPAGE, TICK, Records
from weakside.kernels.rounding import hundredths
from weakside.kernels.value.record import ACTION_KINDS

LONG_AGO = 1e3  # s
assert KINDS[: len(ACTION_KINDS)] == ACTION_KINDS
REMEMBERED = len(ACTION_KINDS)


@kernel(_nrt=False)
def find_actions(batches: Records, start: int, stop: int, games: Records) -> tuple[int, int]:
    """Go on until some are found: (the row that told them or NOBODY, the row to go on from).

    They are in the game's watch, with the history that shows them, until the next call.
    """
    watch, index = games[0].carried.watch, start
    while index < stop:
        row, at = batches[0].rows[index], index
        watch.count = 0
        if watch.closing:  # the last moments of a run still wait to be judged
            watch.closing -= 1
            if watch.closing:
                add_blank(watch)
            else:
                start_afresh(watch)
        elif row.facts.kind == TICK:
            behind = add_scene(watch, row.scene, row.facts, row.guards, row.court.hoop_x)
            watch.closing = AHEAD + 1 if behind == NEW_LINEUP else 0
            index += behind == 0
        elif row.facts.kind == STOPPAGE and watch.tick != NOBODY:
            watch.closing = AHEAD + 1
        else:
            index += 1
        for action in range(watch.count):
            watch.began[watch.found[action].kind] = watch.history[NOW].time
        for kind in range(REMEMBERED):
            if row.facts.kind == STOPPAGE:
                watch.began[kind] = -math.inf
            # Rounded, so that a feed's choice of origin for its time changes nothing.
            since = hundredths(min(row.facts.time - watch.began[kind], LONG_AGO))
            row.found.since[kind] = since if row.facts.kind == TICK else math.nan
        if watch.count:
            return at, index
    return NOBODY, stop
