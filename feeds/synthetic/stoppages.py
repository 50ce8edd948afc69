"""What happens while the ball is dead: inbounds, substitutions and trips to the line."""

import math

from weakside.feeds.synthetic.athlete import JOG, RUN, WALK, Athlete
from weakside.feeds.synthetic.ball import CHEST, OVERHEAD
from weakside.feeds.synthetic.floor import Floor
from weakside.feeds.synthetic.offense import space_out, throw_pass
from weakside.feeds.synthetic.shooting import free_throw, let_drop
from weakside.feeds.synthetic.truth import Shot

SHIFT = 150.0  # seconds between a team's substitutions, at the least
# Where each role stands for a free throw, from the hoop.
OFFENSE_AT_LINE = (30 + 8j, 30 - 8j, 26 + 0j, 6.5 + 9j, 6.5 - 9j)
DEFENSE_AT_LINE = (27 + 12j, 27 - 12j, 9.8 + 9j, 3.2 + 9j, 3.2 - 9j)


def whistle(floor: Floor) -> None:
    floor.clock_runs = floor.live = False
    for athlete in floor.everyone:
        athlete.go(floor.inside(athlete.at + athlete.velocity * 0.4), WALK)
    floor.run(0.8)


def substitute(floor: Floor) -> None:
    """Each team that is due swaps up to two players, who meet their backups at the scorer's table."""
    last = max((row["time"] for row in floor.log if row["kind"] == "substitution"), default=-SHIFT / 2)
    if floor.time - last < SHIFT:
        return
    table = -1j * (floor.court.half_width - 1)
    leaving: list[Athlete] = []
    for team in floor.teams:
        free = [one for one in team if one is not floor.ball.holder]
        leaving += floor.random.sample(free, floor.random.randint(1, 2))
    floor.guarding = False
    for place, athlete in enumerate(leaving):
        athlete.go(table + 4 * place - 6, JOG)
    floor.run(4, lambda: all(athlete.arrived(4) for athlete in leaving))
    for athlete in leaving:
        bench, team = floor.benches[athlete.side], floor.teams[athlete.side]
        backup = bench[athlete.role]
        backup.at, backup.goal, backup.velocity = athlete.at, athlete.at, 0j
        bench[athlete.role], team[athlete.role] = athlete, backup
        floor.write("substitution", athlete, other_player_id=backup.id)
    floor.note_lineup()


def inbound_from_baseline(floor: Floor) -> None:
    """The new offense takes the ball out under the hoop that it defends."""
    baseline = -floor.direction * (floor.court.half_length + 1)
    across = floor.random.choice((-1j, 1j))
    thrower = min(floor.offense[2:], key=lambda one: abs(one.at - floor.ball.at))
    _inbound(floor, thrower, baseline + 5 * across, baseline + floor.direction * 13 + 12 * across)


def inbound_from_side(floor: Floor) -> None:
    sideline = math.copysign(floor.court.half_width + 1, floor.ball.at.imag)
    along = min(max(floor.ball.at.real, -20), 20)
    _inbound(
        floor,
        floor.offense[2],
        complex(along, sideline),
        complex(along - floor.direction * 3, sideline * 0.4),
    )


def _inbound(floor: Floor, thrower: Athlete, outside: complex, catch_at: complex) -> None:
    guard = floor.offense[0]
    space_out(floor, JOG - 2)
    floor.guarding = True
    guard.go(catch_at, JOG)
    thrower.go(outside, JOG)
    _toss(floor, thrower)
    floor.run(8, lambda: thrower.arrived(1.2) and guard.arrived(5))
    floor.ball.carry = OVERHEAD
    floor.run(0.3 if floor.clock_runs else 1.2)
    throw_pass(floor, guard, risk=0)
    floor.clock_runs = floor.live = True
    thrower.pace = RUN


def _toss(floor: Floor, athlete: Athlete) -> None:
    """Get a dead ball to a player, as an official would."""
    if floor.ball.holder is not athlete:
        floor.ball.throw(athlete, CHEST, 0.4 + abs(athlete.at - floor.ball.at) / 18, gravity=4)
        floor.run_flight()
        floor.ball.give(athlete)


def trip_to_line(floor: Floor, shooter: Athlete, attempts: int) -> Shot:
    """Returns the last free throw, with the ball through the net or just off the rim."""
    floor.guarding = False
    for team, spots in ((floor.offense, OFFENSE_AT_LINE), (floor.defense, DEFENSE_AT_LINE)):
        for athlete, spot in zip(team, spots, strict=True):
            athlete.go(floor.spot(spot), JOG - 2)
    shooter.go(floor.direction * (floor.court.free_throw_x - 0.8), JOG - 2)
    for left in reversed(range(attempts)):
        _toss(floor, shooter)
        floor.run(6, lambda: all(athlete.arrived() for athlete in floor.everyone))
        shot = free_throw(floor, shooter, last=not left)
        if left:
            let_drop(floor)
    return shot
