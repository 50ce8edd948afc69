"""Ten players, a ball and the clocks, moved on one step at a time and recorded."""

from collections.abc import Callable
from itertools import combinations
from random import Random
from typing import Any

from weakside.engine.frames import Lineup
from weakside.engine.matchup import Matchup
from weakside.feeds.synthetic.athlete import RUN, SPRINT, STEP, Athlete, unit
from weakside.feeds.synthetic.ball import Ball
from weakside.feeds.synthetic.camera import Step
from weakside.feeds.synthetic.truth import Action, Truth
from weakside.kernels.court import COURTS
from weakside.kernels.records import ON_COURT

SHOT_CLOCK = 24.0
LAST_MOMENT = 1.8  # seconds; enough to finish a pass and still shoot
STEPS_TO_REACT = 4  # defenders choose where to go this often
BODY = 2.4  # ft; closer than this, two players push each other apart
ON_BALL_GAP = 3.6  # ft
PICK_UP = 33.0  # ft from the hoop: nobody is guarded farther out
# Off the ball a defender stands at this blend of his man, the ball and the hoop.
TO_MAN, TO_BALL, TO_HOOP = 0.64, 0.12, 0.24


class Buzzer(Exception):
    """The period has ended."""


class OutOfTime(Exception):
    """The handler must shoot from where he stands."""


class Floor:
    def __init__(self, matchup: Matchup, random: Random) -> None:
        self.matchup, self.random, self.court = matchup, random, COURTS[matchup.court]
        self.team_ids = (matchup.home.id, matchup.away.id)
        squads = [
            [Athlete(player, side, rank % ON_COURT) for rank, player in enumerate(team.players)]
            for side, team in enumerate((matchup.home, matchup.away))
        ]
        self.teams = [squad[:ON_COURT] for squad in squads]
        self.benches = [squad[ON_COURT:] for squad in squads]
        self.ball = Ball()
        self.side = 0  # that has the ball
        self.guarding = True  # whether defenders follow their men, or go where they are told
        self.period, self.game_clock, self.shot_clock, self.score = 1, 0.0, SHOT_CLOCK, [0, 0]
        self.clock_runs = False
        self.live = False  # the ball is in play, so the shot clock runs too
        self.attacking = False  # the offense is still looking for its shot
        self.count = 0  # of steps since the start
        self.steps: list[Step] = []
        self.lineups: list[Lineup] = []
        self.truth = Truth()
        self.log: list[dict[str, Any]] = []
        self.note_lineup()

    @property
    def time(self) -> float:
        return round(self.count * STEP, 2)

    @property
    def time_left(self) -> float:
        return min(self.shot_clock, self.game_clock)

    @property
    def offense(self) -> list[Athlete]:
        return self.teams[self.side]

    @property
    def defense(self) -> list[Athlete]:
        return self.teams[1 - self.side]

    @property
    def handler(self) -> Athlete:
        assert self.ball.holder
        return self.ball.holder

    @property
    def direction(self) -> int:
        """+1 when the offense attacks +x. Home starts toward -x, and ends change at half time."""
        return 1 if (self.side == 1) == (self.period <= 2) else -1

    @property
    def hoop(self) -> complex:
        return self.direction * self.court.hoop_x

    def spot(self, from_hoop: complex) -> complex:
        """The place so many feet out from the attacked hoop (real) and across (imaginary)."""
        return self.hoop - self.direction * from_hoop

    def from_hoop(self, place: complex) -> complex:
        return (self.hoop - place) * self.direction

    def inside(self, place: complex) -> complex:
        """The nearest place that is safely in bounds."""
        length, width = self.court.half_length - 1.5, self.court.half_width - 1.5
        if -length < place.real < length and -width < place.imag < width:
            return place
        return complex(min(max(place.real, -length), length), min(max(place.imag, -width), width))

    def opponent(self, athlete: Athlete) -> Athlete:
        return self.teams[1 - athlete.side][athlete.role]

    def room(self, attacker: Athlete) -> float:
        return min(abs(defender.at - attacker.at) for defender in self.defense)

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def scatter(self, feet: float) -> complex:
        return complex(self.random.uniform(-feet, feet), self.random.uniform(-feet, feet))

    def note_lineup(self) -> None:
        home, away = (sorted(team, key=lambda athlete: athlete.id) for team in self.teams)
        self.everyone = home + away
        self.lineups.append(Lineup(tuple(one.id for one in home), tuple(one.id for one in away)))

    def note_action(self, kind: str, athlete: Athlete, partner: Athlete | None = None) -> None:
        self.truth.actions.append(Action(self.time, kind, athlete.id, partner.id if partner else None))

    def write(
        self, kind: str, athlete: Athlete | None = None, feet: float | None = None, **columns: Any
    ) -> None:
        """Add a row to the scorer's log, which has whole seconds."""
        row: dict[str, Any] = {"time": self.time, "period": self.period, "game_clock": self.game_clock // 1}
        words = [columns.get("detail"), kind, {True: "made", False: "missed"}.get(columns.get("made", ""))]
        words.append(None if feet is None else f"from {int(feet)}'")
        description = " ".join(filter(None, words)).replace("_", " ")
        if athlete:
            columns |= {"team_id": self.team_ids[athlete.side], "player_id": athlete.id}
            description = f"{athlete.player.name}: {description}"
        self.log.append(row | columns | {"kind": kind, "description": description})

    def run(self, seconds: float, until: Callable[[], bool] | None = None) -> None:
        for _ in range(round(seconds / STEP)):
            if until and until():
                return
            self._step()

    def run_flight(self) -> None:
        while self.ball.flying:
            self._step()

    def check_buzzer(self) -> None:
        if self.clock_runs and self.game_clock <= 0:
            raise Buzzer

    def _step(self) -> None:
        holder = self.ball.holder
        if holder:
            self.check_buzzer()
            if self.attacking and self.time_left < LAST_MOMENT:
                raise OutOfTime
        self.steps.append(
            Step(
                self.count,
                self.period,
                len(self.lineups) - 1,
                self.game_clock,
                self.shot_clock,
                self.score[0],
                self.score[1],
                self.ball.at,
                self.ball.height,
                [athlete.at for athlete in self.everyone],
                holder.id if holder and self.live else None,
            )
        )
        hoop = self.hoop
        if self.count % STEPS_TO_REACT == 0:
            self._jostle()
            if self.guarding:
                self._guard(hoop)
        for athlete in self.everyone:
            athlete.move()
        self.ball.move(hoop)
        self.count += 1
        if self.clock_runs:
            self.game_clock = max(0.0, self.game_clock - STEP)
        if self.live:
            self.shot_clock = max(0.0, self.shot_clock - STEP)

    def _jostle(self) -> None:
        restless = self.random.choice(self.offense)
        if self.live and abs(out := restless.goal - self.hoop) > 20:  # he slides along the arc
            restless.sway = 1j * unit(out) * self.random.uniform(-4, 4)
        else:
            restless.sway = self.scatter(1.2 if self.live else 0.3)
        for athlete in self.everyone:
            athlete.nudge = 0j
            if self.live:
                athlete.goal = self.inside(athlete.goal)
        for one, other in combinations(self.everyone, 2):
            if abs(apart := one.at - other.at) < BODY:
                push = unit(apart) * (BODY - abs(apart)) * 4
                one.nudge += push
                other.nudge -= push

    def _guard(self, hoop: complex) -> None:
        now, ball, holder = self.time, self.ball.at, self.ball.holder
        for defender, man in zip(self.defense, self.offense, strict=True):
            if now < defender.beaten_until:
                continue
            helping = holder is not None and holder is not man and now < defender.helping_until
            if holder and helping:
                man = holder
            seen = man.at + man.velocity * 0.35
            if man is holder or man is self.ball.receiver:
                toward = unit(hoop - seen)
                if helping:  # he closes from his own side, to leave room for the man's own defender
                    toward = unit(toward + unit(defender.at - seen))
                goal = seen + toward * min(ON_BALL_GAP, 1.5 + abs(hoop - seen) / 8)
            else:
                goal = TO_MAN * seen + TO_BALL * ball + TO_HOOP * hoop
            if abs(goal - hoop) > PICK_UP:
                goal = hoop + unit(goal - hoop) * (PICK_UP + 0.15 * (abs(goal - hoop) - PICK_UP))
            defender.go(
                self.inside(goal), SPRINT - 2 if man is holder or abs(ball - hoop) < PICK_UP else RUN - 1
            )
