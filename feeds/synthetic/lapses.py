"""Now and then a defender one pass away sinks toward the rim, and leaves his man open.

The script runs on as written, so the handler finds him only if he was going to pass there.
"""

import math
from collections.abc import Sequence
from itertools import pairwise, product

from weakside.engine.frames import Lineup
from weakside.feeds.synthetic.athlete import STEP, unit
from weakside.feeds.synthetic.camera import Step
from weakside.kernels.court import Court
from weakside.kernels.records import ON_COURT

SINKING, SUNK = round(1.2 / STEP), round(0.8 / STEP)  # steps on his way there or back, and while he stays
LAPSE = 2 * SINKING + SUNK
LOOK_EVERY = 5  # steps
DEPTH = 10.0  # ft
FASTEST = 14.0  # ft/s: the lapse adds 13, and nobody runs at over 28
ONE_PASS, IN_HAND = 30.0, 3.0  # ft
AWAY_FROM_BALL = 6.0  # ft: a defender who comes nearer has another part in the play


def with_lapses(steps: Sequence[Step], lineups: Sequence[Lineup], court: Court) -> list[Step]:
    """A possession's steps, with lapses that a pass punishes, and then others where there is time left."""
    shown, begun = list(steps), list[int]()
    for punished, start in product((True, False), range(1, len(steps) - LAPSE, LOOK_EVERY)):
        if any(abs(start - other) < LAPSE for other in begun):
            continue
        stretch = steps[start : start + LAPSE]
        hoop = math.copysign(court.hoop_x, stretch[SINKING].ball.real)
        if (defender := _idle_defender(stretch, lineups, hoop, court.arc_radius, punished)) is not None:
            begun.append(start)
            for at, step in enumerate(stretch):
                shown[start + at] = _sunk(step, defender, hoop, min(at, LAPSE - at) / SINKING)
    return shown


def _idle_defender(
    steps: Sequence[Step], lineups: Sequence[Lineup], hoop: float, arc: float, punished: bool
) -> int | None:
    """The place in `players` of one who guards a man at the arc, while the ball stays with a teammate."""
    now, handler_id = steps[SINKING], steps[SINKING].handler_id
    if handler_id is None or any(
        step.handler_id != handler_id for step in steps[SINKING - LOOK_EVERY : LAPSE // 2]
    ):
        return None
    if steps[0].lineup != steps[-1].lineup or not arc / 2 < abs(now.ball - hoop) < arc + DEPTH:
        return None
    home, away = range(ON_COURT), range(ON_COURT, 2 * ON_COURT)
    offense, defense = (home, away) if handler_id in lineups[now.lineup].home else (away, home)
    for mate in sorted(offense, key=lambda place: abs(now.players[place] - now.ball))[1:]:
        if punished and abs(steps[-1].players[mate] - steps[-1].ball) > IN_HAND:
            continue
        man = now.players[mate]
        defender = min(defense, key=lambda place: abs(now.players[place] - man))
        idle = all(abs(step.players[defender] - step.ball) > AWAY_FROM_BALL for step in steps[: LAPSE // 2])
        if idle and abs(man - now.ball) < ONE_PASS and arc - 1 < abs(man - hoop) < arc + 4:
            path = [step.players[defender] for step in steps]
            if max(abs(after - before) for before, after in pairwise(path)) < FASTEST * STEP:
                return defender
    return None


def _sunk(step: Step, defender: int, hoop: float, share: float) -> Step:
    players = list(step.players)
    eased = (1 - math.cos(math.pi * min(share, 1.0))) / 2
    players[defender] += DEPTH * eased * unit(hoop - players[defender])
    return step._replace(players=players)
