"""The run of a game: periods, and one possession after another."""

from collections.abc import Iterator
from enum import Enum, auto

from weakside.feeds.synthetic.athlete import JOG, STEP, WALK
from weakside.feeds.synthetic.floor import SHOT_CLOCK, Buzzer, Floor
from weakside.feeds.synthetic.offense import Stolen, advance, space_out, work_for_shot
from weakside.feeds.synthetic.shooting import RESET_AFTER_OWN_MISS, field_goal, let_drop, rebound
from weakside.feeds.synthetic.stoppages import (
    inbound_from_baseline,
    inbound_from_side,
    substitute,
    trip_to_line,
    whistle,
)
from weakside.feeds.synthetic.truth import Possession

PERIOD_SECONDS = {"nba": 720.0, "fiba": 600.0}
OVERTIME_SECONDS = 300.0
PERIODS = 4
BREAK_SECONDS = 4.0  # between periods: a cut, kept short for whoever is watching live
TIP_OFF_SECONDS = 4.0
FOUL_RATE, OFFENSIVE_FOUL_RATE = 0.09, 0.04  # of chances, before any shot


class Start(Enum):
    SET = auto()  # with the ball already in the front court
    BASELINE = auto()
    SIDELINE = auto()
    REBOUND = auto()
    STEAL = auto()


def play_game(floor: Floor) -> Iterator[bool]:
    """Play on, pausing after each possession. Yields whether it was the last of its period."""
    first = floor.random.randrange(2)
    while floor.period <= PERIODS or floor.score[0] == floor.score[1]:
        floor.side = first if floor.period in (1, PERIODS) else 1 - first
        start = _line_up(floor)
        try:
            while True:
                start = _possession(floor, start)
                floor.side = 1 - floor.side
                yield False
        except Buzzer:
            if floor.log[-1].get("made") is False:
                floor.write("rebound", team_id=floor.team_ids[floor.side], detail="dead_ball")
            floor.write("period_end")
            whistle(floor)
            yield True
        floor.period += 1
        floor.count += round(BREAK_SECONDS / STEP)


def _line_up(floor: Floor) -> Start:
    """Tracking begins once the tip is won and the ball is over half court. Later periods are inbounded."""
    regular = floor.period <= PERIODS
    floor.game_clock = PERIOD_SECONDS[floor.matchup.court] if regular else OVERTIME_SECONDS
    floor.shot_clock = SHOT_CLOCK
    floor.write("period_start")
    space_out(floor)
    for attacker, defender in zip(floor.offense, floor.defense, strict=True):
        attacker.at = floor.spot(36 + 3j) if attacker.role == 0 else attacker.goal - floor.direction * 4
        defender.at = defender.goal = attacker.at + (floor.hoop - attacker.at) * 0.25
        attacker.velocity = defender.velocity = 0j
    floor.ball.at = floor.offense[0].at
    floor.ball.give(floor.offense[0])
    if floor.period > 1:
        return Start.SIDELINE
    floor.game_clock -= TIP_OFF_SECONDS
    floor.shot_clock -= TIP_OFF_SECONDS - 1
    floor.clock_runs = floor.live = True
    return Start.SET


def _possession(floor: Floor, start: Start) -> Start:
    """Play one possession, and say how the next begins."""
    if start is Start.BASELINE:
        inbound_from_baseline(floor)
    elif start is Start.SIDELINE:
        inbound_from_side(floor)
    began, score, outcome = floor.time, floor.score[floor.side], "period_end"
    try:
        outcome, start = _chances(floor, start)
    except Stolen as steal:
        floor.write("turnover", steal.loser, detail=steal.how, other_player_id=steal.thief.id)
        floor.shot_clock = SHOT_CLOCK
        outcome, start = "turnover", Start.STEAL
    finally:
        points = floor.score[floor.side] - score
        team_id = floor.team_ids[floor.side]
        floor.truth.possessions.append(
            Possession(began, floor.time, floor.period, team_id, floor.direction, outcome, points)
        )
    if start is Start.BASELINE:
        let_drop(floor)
    if not floor.clock_runs:
        substitute(floor)
    return start


def _chances(floor: Floor, start: Start) -> tuple[str, Start]:
    fast_break = advance(
        floor, running=start is Start.STEAL or (start is Start.REBOUND and floor.happens(0.25))
    )
    putback = False
    while True:
        if (
            not (putback or fast_break)
            and floor.time_left > 10
            and floor.happens(FOUL_RATE + OFFENSIVE_FOUL_RATE)
        ):
            if _foul_on_floor(floor):
                return "turnover", Start.SIDELINE
            continue
        if not putback:
            work_for_shot(floor, fast_break)
        shooter = floor.handler
        shot = field_goal(floor)
        outcome = "made" if shot.made else "free_throws" if shot.fouled else "missed"
        if shot.fouled:
            floor.write("foul", floor.opponent(shooter), detail="shooting", other_player_id=shooter.id)
            floor.clock_runs, floor.live, floor.shot_clock = False, False, SHOT_CLOCK
            let_drop(floor)
            shot = trip_to_line(floor, shooter, 1 if shot.made else shot.value)
        if shot.made:
            return outcome, Start.BASELINE
        rebounder = rebound(floor)
        if rebounder.side != floor.side:
            return outcome, Start.REBOUND
        putback, fast_break = abs(rebounder.at - floor.hoop) < 8 and floor.happens(0.55), False
        space_out(floor)
        rebounder.go(floor.spot(2) if putback else rebounder.goal, WALK)
        floor.run(0.7)


def _foul_on_floor(floor: Floor) -> bool:
    """The handler and his man collide. Returns whether the call went against the offense."""
    handler = floor.handler
    floor.ball.dribble()
    handler.go((handler.at + floor.hoop) / 2, JOG)
    floor.run(1.2)
    charge = floor.happens(OFFENSIVE_FOUL_RATE / (FOUL_RATE + OFFENSIVE_FOUL_RATE))
    if charge:
        floor.write("foul", handler, detail="offensive", other_player_id=floor.opponent(handler).id)
        floor.write("turnover", handler, detail="offensive_foul")
    else:
        floor.write("foul", floor.opponent(handler), other_player_id=handler.id)
    floor.shot_clock = SHOT_CLOCK if charge else max(floor.shot_clock, RESET_AFTER_OWN_MISS)
    floor.ball.carry = floor.ball.height
    whistle(floor)
    if not charge:
        substitute(floor)
        inbound_from_side(floor)
        advance(floor, running=False)
    return charge
