"""Half-court offense: spacing, and one action after another until somebody has a shot.

An action returns whether the handler should now shoot.
"""

from collections.abc import Callable
from contextlib import suppress

from weakside.feeds.synthetic.athlete import JOG, RUN, SPRINT, WALK, Athlete, unit
from weakside.feeds.synthetic.ball import CHEST, GRAVITY, OVERHEAD
from weakside.feeds.synthetic.floor import Floor, OutOfTime
from weakside.feeds.synthetic.truth import Pass

# Spots as (out from the hoop) + (across)j. The last of each set is the centre's.
SETS = (
    (25 + 9j, 21 - 16j, 0.5 + 23.2j, 0.5 - 23.2j, 3 + 9j),  # four out
    (27 + 0j, 0.5 + 23.2j, 0.5 - 23.2j, 15 - 7j, 15 + 7j),  # horns
    (27 + 0j, 18 + 19j, 18 - 19j, 0.5 + 23.2j, 1 - 9j),  # spread, with the centre along the baseline
)
CENTRE = 4
PASS_SPEED = 36.0  # ft/s
STEAL_RATE = 0.04  # of passes in the half court
OPEN = 5.5  # ft to the nearest defender
HURRY = 5.0  # seconds left at which there is no time for another action


class Stolen(Exception):
    """The defense has the ball."""

    def __init__(self, loser: Athlete, thief: Athlete, how: str) -> None:
        self.loser, self.thief, self.how = loser, thief, how


def throw_pass(floor: Floor, target: Athlete, risk: float = STEAL_RATE) -> None:
    passer, ball, inbound = floor.handler, floor.ball, not floor.live
    ball.carry = floor.random.uniform(CHEST, OVERHEAD - 1)
    floor.run(0.16)
    start, thief = floor.time, floor.opponent(target)
    # Only a defender who is about in the line of the pass can take it.
    along = (thief.at - passer.at) / (target.at - passer.at)
    stolen = floor.happens(2 * risk) and 0.4 < along.real < 1.1 and abs(along.imag) < 0.25
    catcher = thief if stolen else target
    if stolen:
        thief.go(passer.at + (target.at - passer.at) * min(along.real, 0.8), SPRINT)
        thief.beaten_until = start + 1
    ball.throw(
        catcher, floor.random.uniform(3.8, 5.5), 0.12 + abs(catcher.at - ball.at) / PASS_SPEED, GRAVITY * 0.7
    )
    floor.run_flight()
    ball.give(catcher)
    floor.truth.passes.append(Pass(start, floor.time, passer.id, target.id, not stolen, inbound))
    if stolen:
        raise Stolen(passer, catcher, "bad_pass")


def space_out(floor: Floor, pace: float = JOG) -> None:
    """Send each attacker to the nearest free spot of a set, the handler choosing first."""
    spots = floor.random.choice(SETS)
    mirrored = floor.from_hoop(floor.offense[CENTRE].at).imag * spots[CENTRE].imag < 0
    free = [floor.spot(spot.conjugate() if mirrored else spot) for spot in spots]
    floor.offense[CENTRE].go(free.pop(), pace)
    for attacker in sorted(floor.offense[:CENTRE], key=lambda one: one is not floor.ball.holder):
        attacker.go(min(free, key=lambda spot: abs(spot - attacker.at)), pace)
        free.remove(attacker.goal)


def advance(floor: Floor, running: bool) -> bool:
    """Bring the ball up. Returns whether it is a fast break: the defense is not back."""
    space_out(floor, SPRINT - 1 if running else RUN - 1)
    if floor.handler.role > 1 and _depth(floor, floor.handler) > 50:
        guard = floor.offense[0]
        outlet, guard.goal = (
            guard.goal,
            floor.inside(floor.handler.at + floor.direction * 14 + floor.scatter(9)),
        )
        floor.handler.pace = WALK
        floor.run(0.8)
        throw_pass(floor, guard, risk=0)
        guard.goal = outlet
        space_out(floor, SPRINT - 1 if running else RUN - 1)
    handler = floor.handler
    handler.go(floor.spot(27 + floor.scatter(9).imag * 1j), SPRINT if running else RUN - 2)
    floor.ball.dribble()
    floor.run(9, lambda: _depth(floor, handler) < 31 or floor.time_left < 2)
    if running and sum(_depth(floor, one) < _depth(floor, handler) for one in floor.defense) < 4:
        return True
    floor.run(0.8, lambda: floor.time_left < HURRY)
    return False


def work_for_shot(floor: Floor, fast_break: bool = False) -> None:
    floor.attacking = True
    try:
        with suppress(OutOfTime):
            if not (fast_break and _drive(floor)):
                _run_actions(floor)
    finally:
        floor.attacking = False


def _run_actions(floor: Floor) -> None:
    while floor.time_left > HURRY:
        if floor.handler.role == CENTRE or _depth(floor, floor.handler) < 18:
            action: Callable[[Floor], bool] = _kick_out
        else:
            (action,) = floor.random.choices(list(PLAYBOOK), list(PLAYBOOK.values()))
        if action(floor):
            return
        space_out(floor)
        floor.ball.dribble()
        floor.run(floor.random.uniform(0.3, 0.8))
    if floor.time_left > 3.5:
        _isolate(floor)


def _depth(floor: Floor, athlete: Athlete) -> float:
    return abs(athlete.at - floor.hoop)


def _perimeter(floor: Floor) -> list[Athlete]:
    """The handler's teammates but for the centre, nearest first."""
    handler = floor.handler
    others = (one for one in floor.offense[:CENTRE] if one is not handler)
    return sorted(others, key=lambda one: abs(one.at - handler.at))


def _catch(floor: Floor, target: Athlete, eagerness: float) -> bool:
    """Pass to a shooter, who lets fly, attacks the closeout or holds."""
    throw_pass(floor, target)
    target.go(target.at + target.velocity * 0.2, WALK)
    is_open = floor.room(target) > OPEN and _depth(floor, target) < 28
    floor.run(0.3)
    if is_open and floor.happens(eagerness):
        return True
    floor.run(floor.random.uniform(0.1, 0.7))
    return is_open and floor.time_left > 4 and floor.happens(0.2) and _drive(floor)


def _swing(floor: Floor) -> bool:
    return _catch(floor, floor.random.choice(_perimeter(floor)[:2]), 0.35)


def _kick_out(floor: Floor) -> bool:
    return _catch(floor, max(_perimeter(floor), key=floor.room), 0.65)


def _double(floor: Floor, second: Athlete) -> bool:
    """A second defender comes to the ball, and the handler looks for the man he left."""
    handler = floor.handler
    second.helping_until = floor.time + 4
    floor.run(1.5, lambda: abs(second.at - handler.at) < 5)
    floor.note_action("double_team", handler, second)
    floor.run(2.3, lambda: floor.time_left < 3)
    second.helping_until = 0
    if floor.happens(0.12):
        floor.ball.throw(second, 2.0, 0.4)
        floor.run_flight()
        floor.ball.give(second)
        raise Stolen(handler, second, "lost_ball")
    return _catch(floor, floor.opponent(second), 0.7)


def _drive(floor: Floor) -> bool:
    """Beat the first defender. The one nearest the hoop helps, which leaves his own man."""
    handler = floor.handler
    beaten = floor.opponent(handler)
    floor.note_action("drive", handler)
    floor.ball.dribble()
    lane = unit(floor.hoop - handler.at)
    handler.go(handler.at + lane * (12 + floor.random.choice((-5j, 5j))), RUN + 1)
    beaten.beaten_until = floor.time + floor.random.uniform(0.3, 0.8)
    floor.run(0.5)
    handler.goal = floor.hoop + lane * 1.5
    helper = min((one for one in floor.defense if one is not beaten), key=lambda one: _depth(floor, one))
    helper.helping_until = floor.time + 1.6
    floor.run(2, lambda: _depth(floor, handler) < 11)
    if floor.time_left > 3 and floor.happens(0.45):
        handler.go(handler.at + lane * 4, JOG)
        return _kick_out(floor) if floor.happens(0.7) else _feed(floor, floor.opponent(helper))
    if floor.happens(0.75):
        floor.run(1, lambda: _depth(floor, handler) < 7)
    else:
        handler.go(handler.at + lane * 3, JOG)
    return True


def _feed(floor: Floor, target: Athlete) -> bool:
    """Pass to a man on his way to the rim, and let him finish."""
    target.go(floor.spot(1.5 + floor.scatter(1.5)), RUN)
    throw_pass(floor, target, 3 * STEAL_RATE)
    if _depth(floor, target) > 9:
        floor.ball.dribble()
    floor.run(1.5, lambda: _depth(floor, target) < 6)
    return True


def _set_screen(floor: Floor, screener: Athlete, user: Athlete, toward: complex) -> None:
    """Stand beside the user's defender, on the side that the user will go."""
    defender = floor.opponent(user)
    for _ in range(12):
        screener.go(defender.at + toward * 2.4, RUN)
        floor.run(0.24)
        if screener.arrived(1.5) or floor.time_left < 4:
            break
    floor.run(0.3)
    defender.go(screener.at, WALK / 2)
    defender.beaten_until = floor.time + 1.3


def _pick(floor: Floor) -> bool:
    handler = floor.handler
    screener = floor.offense[CENTRE if handler.role == 3 or floor.happens(0.7) else 3]
    lane = unit(floor.hoop - handler.at)
    middle = lane * (1j if (lane * 1j).imag * handler.at.imag < 0 else -1j)
    floor.ball.dribble()
    handler.go(handler.at, WALK)
    _set_screen(floor, screener, handler, middle)
    handler.go(screener.at + middle * 6 - lane, RUN)
    floor.run(0.7)
    floor.note_action("pick", handler, screener)
    big = floor.opponent(screener)
    big.helping_until = floor.time + 1.5
    floor.run(0.3)
    screener.go(floor.spot(3 + floor.scatter(3)), RUN - 2)
    if floor.happens(0.1):
        handler.go(handler.at + middle * 5 - lane * 2, WALK)
        return _double(floor, big)
    handler.go(handler.at + middle * 4 + lane * 8, RUN - 2)
    floor.run(0.8)
    read = floor.random.random()
    if read < 0.18:
        return _feed(floor, screener)
    if read < 0.35:
        return _drive(floor)
    floor.run(0.5)
    return read < 0.5 or _kick_out(floor)


def _cut(floor: Floor) -> bool:
    """A defender watches the ball and his man goes behind him. The handler does not always see it."""
    cutter = floor.random.choice(_perimeter(floor)[1:])
    floor.note_action("cut", cutter)
    floor.opponent(cutter).beaten_until = floor.time + floor.random.uniform(1.4, 2.4)
    cutter.go(floor.spot(1.5 + floor.scatter(1.5)), RUN + 1)
    floor.run(2, lambda: _depth(floor, cutter) < 11)
    if floor.happens(0.3):
        return _feed(floor, cutter)
    floor.run(1.7)
    return False


def _pin_down(floor: Floor) -> bool:
    shooter, screener = (
        min(_perimeter(floor), key=lambda one: floor.from_hoop(one.at).real),
        floor.offense[CENTRE],
    )
    wing = floor.spot(complex(19, 17 if floor.from_hoop(shooter.at).imag > 0 else -17))
    _set_screen(floor, screener, shooter, unit(wing - shooter.at))
    shooter.go(wing, RUN + 1)
    floor.run(0.6)
    floor.note_action("off_ball_screen", shooter, screener)
    floor.run(0.8)
    return _catch(floor, shooter, 0.7)


def _handoff(floor: Floor) -> bool:
    giver, taker = floor.handler, _perimeter(floor)[0]
    floor.ball.dribble()
    outward = unit((giver.at + taker.at) / 2 - floor.hoop)
    giver.go(taker.at - outward * 2, JOG - 2)
    taker.go(giver.at + outward * 3, JOG)
    floor.run(2, lambda: abs(giver.at - taker.at) < 7)
    giver.go(giver.at, WALK)
    floor.note_action("handoff", taker, giver)
    floor.opponent(taker).beaten_until = floor.time + 0.8
    throw_pass(floor, taker, risk=0)
    floor.ball.dribble()
    floor.run(0.8)
    return floor.happens(0.25) and _drive(floor)


def _post_up(floor: Floor) -> bool:
    centre = floor.offense[CENTRE]
    centre.go(floor.spot(complex(5, 10 if floor.from_hoop(floor.handler.at).imag > 0 else -10)), JOG)
    floor.run(1.6, centre.arrived)
    throw_pass(floor, centre, 2 * STEAL_RATE)
    floor.note_action("post_up", centre)
    floor.run(0.6)
    floor.ball.dribble()
    centre.go(floor.hoop + unit(centre.at - floor.hoop) * 5, 2.5)
    if floor.happens(0.35):
        return _double(floor, min(floor.defense[:CENTRE], key=lambda one: abs(one.at - centre.at)))
    floor.run(1.8, lambda: floor.time_left < 2)
    return floor.happens(0.6)


def _isolate(floor: Floor) -> bool:
    handler = floor.handler
    floor.note_action("isolation", handler)
    floor.ball.dribble()
    for jab in (3 + 3j, 3 - 3j, 5):
        handler.go(handler.at + unit(floor.hoop - handler.at) * jab, JOG - 2)
        floor.run(0.8, lambda: floor.time_left < 2)
    return True


PLAYBOOK = {_swing: 55, _pick: 22, _cut: 10, _drive: 7, _pin_down: 6, _handoff: 5, _post_up: 5, _isolate: 3}
