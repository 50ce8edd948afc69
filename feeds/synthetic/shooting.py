"""Shots, from the gather to the net or the rebound."""

import cmath
import math

from weakside.feeds.synthetic.athlete import JOG, RUN, WALK, Athlete, unit
from weakside.feeds.synthetic.ball import CHEST, GRAVITY, RADIUS
from weakside.feeds.synthetic.floor import SHOT_CLOCK, Floor
from weakside.feeds.synthetic.truth import Shot
from weakside.kernels.court import RIM_HEIGHT, RIM_RADIUS, ZONES, shot_zone

OFFENSIVE_REBOUNDS = 0.24
RESET_AFTER_OWN_MISS = 14.0
FOUL_AT_RIM, FOUL_OUTSIDE = 0.24, 0.03
ASSIST_SECONDS = 2.5  # from the catch to the release
RANGE = 28.0  # ft; past it a shot is a prayer


def field_goal(floor: Floor) -> Shot:
    """The handler shoots. Returns with the ball through the net, or just off the rim."""
    shooter = floor.handler
    if abs(shooter.at - floor.hoop) > 8:
        shooter.go(shooter.at + shooter.velocity * 0.2, WALK)
    _gather(floor)
    distance = abs(shooter.at - floor.hoop)
    value = 3 if distance > floor.court.arc_radius or abs(shooter.at.imag) > floor.court.corner_y else 2
    fouled = floor.happens(FOUL_AT_RIM if distance < 7 else FOUL_OUTSIDE)
    accuracy = shooter.shooting(ZONES[shot_zone.py_func(distance, value)])  # type: ignore[attr-defined]
    accuracy += 0.02 * (min(floor.room(shooter), 9) - (3 if value == 2 else 5))
    accuracy *= math.exp(-max(0, distance - RANGE) / 6) * (0.5 if fouled else 1)
    shot = Shot(
        floor.time, shooter.id, shooter.at.real, shooter.at.imag, value, floor.happens(accuracy), fouled
    )
    floor.truth.shots.append(shot)
    _crash_boards(floor, shooter)
    _flight(floor, shot)
    if shot.made or not fouled:
        assist = _assist(floor, shot)
        floor.write("shot", shooter, distance, made=shot.made, value=value, other_player_id=assist)
    return shot


def _assist(floor: Floor, shot: Shot) -> str | None:
    last = floor.truth.passes[-1] if floor.truth.passes and shot.made else None
    if last is None or last.target_id != shot.player_id or not last.completed:
        return None
    putback = any(last.end_time < earlier.start_time for earlier in floor.truth.shots[-2:-1])
    return last.passer_id if shot.start_time - last.end_time < ASSIST_SECONDS and not putback else None


def free_throw(floor: Floor, shooter: Athlete, last: bool) -> Shot:
    floor.ball.dribble()
    floor.run(1.24)
    floor.ball.carry = CHEST
    floor.run(0.6)
    _gather(floor)
    made = floor.happens(shooter.shooting("ft"))
    shot = Shot(floor.time, shooter.id, shooter.at.real, shooter.at.imag, 1, made, False)
    floor.truth.free_throws.append(shot)
    _flight(floor, shot)
    floor.write("free_throw", shooter, made=made, value=1, detail="last" if last else None)
    if not (made or last):
        floor.write("rebound", team_id=floor.team_ids[floor.side], detail="dead_ball")
    return shot


def rebound(floor: Floor) -> Athlete:
    """The ball comes off the rim toward whoever gets it, and play is live."""
    own = floor.happens(OFFENSIVE_REBOUNDS)
    team = floor.offense if own else floor.defense
    rebounder = min(team, key=lambda one: abs(one.at - floor.hoop) + floor.random.uniform(0, 6))
    out = rebounder.at - floor.hoop
    rebounder.go(floor.inside(floor.hoop + unit(out) * max(4.5, 0.7 * abs(out))), RUN)
    floor.guarding = False
    floor.ball.throw(rebounder, 7.5, floor.random.uniform(0.85, 1.05))
    floor.run_flight()
    floor.check_buzzer()
    floor.ball.give(rebounder)
    floor.shot_clock = RESET_AFTER_OWN_MISS if own else SHOT_CLOCK
    floor.clock_runs = floor.live = floor.guarding = True
    floor.write("rebound", rebounder, detail="offensive" if own else "defensive")
    return rebounder


def let_drop(floor: Floor) -> None:
    """Nobody goes for the ball, so it falls and bounces once."""
    ball = floor.ball
    drift = unit(floor.hoop - ball.at) * -1.5 if abs(ball.at - floor.hoop) > 0.5 else floor.scatter(0.5)
    ball.throw(ball.at + drift, RADIUS, math.sqrt(2 * ball.height / GRAVITY))
    floor.run_flight()
    ball.throw(ball.at + drift, CHEST, 0.55)
    floor.run_flight()


def _gather(floor: Floor) -> None:
    floor.ball.carry = CHEST
    floor.run(0.16)
    floor.ball.carry = (floor.handler.player.height or 0) / 12 + 2.4
    floor.run(0.32)


def _crash_boards(floor: Floor, shooter: Athlete) -> None:
    for attacker in floor.offense:
        if attacker is shooter:
            attacker.go(floor.inside(attacker.at + attacker.velocity * 0.3), WALK)
        elif attacker.role >= 3:
            attacker.go(floor.hoop + unit(attacker.at - floor.hoop) * 7, JOG)
        else:
            attacker.go(floor.spot(30 + floor.from_hoop(attacker.at).imag * 0.6j), WALK)


def _flight(floor: Floor, shot: Shot) -> None:
    ball = floor.ball
    seconds = min(0.62 + 0.032 * abs(ball.at - floor.hoop), 2.0)
    if shot.made:
        ball.throw(floor.hoop + floor.scatter(0.2), RIM_HEIGHT, seconds)
        floor.run_flight()
        ball.throw(floor.hoop + floor.scatter(0.15), RIM_HEIGHT - 2.5, 0.28, gravity=0)  # the net slows it
        floor.run_flight()
        floor.score[floor.side] += shot.value
        floor.live, floor.shot_clock = False, SHOT_CLOCK
    else:
        iron = cmath.rect(RIM_RADIUS + 0.15, floor.random.uniform(0, math.tau))
        ball.throw(floor.hoop + iron, RIM_HEIGHT + RADIUS, seconds)
        floor.run_flight()
