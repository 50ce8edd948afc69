"""How a player moves. A place on the court is a complex number, x + iy, in feet."""

from dataclasses import dataclass

from weakside.engine.matchup import Player

STEP = 0.04  # seconds; every rate of frames is sampled from the same steps
WALK, JOG, RUN, SPRINT = 6.0, 11.0, 15.0, 19.0  # ft/s
ACCELERATION = 22.0  # ft/s²
BRAKING = 1.9  # the speed he wants for each foot still to go, 1/s
RESPONSE = 0.18  # seconds to reach the speed he wants, when acceleration allows


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


@dataclass(slots=True, eq=False)
class Athlete:
    player: Player
    side: int  # 0 home, 1 away
    role: int  # 0 point guard to 4 centre; he guards the opponent with the same role
    at: complex = 0j
    velocity: complex = 0j
    goal: complex = 0j
    pace: float = JOG
    sway: complex = 0j  # added to the goal: nobody stands quite still
    nudge: complex = 0j  # added to the velocity he wants, to get round other bodies
    # Until these times, a defender leaves his man for the ball, or does not react at all.
    helping_until: float = 0.0
    beaten_until: float = 0.0

    @property
    def id(self) -> str:
        return self.player.id

    def go(self, goal: complex, pace: float) -> None:
        self.goal, self.pace, self.sway = goal, pace, 0j

    def arrived(self, within: float = 2.0) -> bool:
        return abs(self.goal + self.sway - self.at) < within

    def shooting(self, zone: str) -> float:
        return float(getattr(self.player, f"{zone}_made") / getattr(self.player, f"{zone}_attempts"))

    def move(self) -> None:
        wanted = (self.goal + self.sway - self.at) * BRAKING
        if (speed := abs(wanted)) > self.pace:
            wanted *= self.pace / speed
        push = (wanted + self.nudge - self.velocity) / RESPONSE
        if (effort := abs(push)) > ACCELERATION:
            push *= ACCELERATION / effort
        self.velocity += push * STEP
        self.at += self.velocity * STEP
