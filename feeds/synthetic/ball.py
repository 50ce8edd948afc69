"""The ball: held, dribbled or in flight, with the heights and rhythms that optical tracking shows."""

import math
from dataclasses import dataclass

from weakside.feeds.synthetic.athlete import STEP, Athlete, unit

GRAVITY = 32.2  # ft/s²
RADIUS = 0.4
REACH = 1.3  # from the middle of a player to the ball in his hand
CHEST, OVERHEAD = 4.2, 7.3
DRIBBLE_SECONDS = 0.62
DRIBBLE_TOP = 3.9


@dataclass(slots=True)
class Ball:
    at: complex = 0j
    height: float = CHEST
    holder: Athlete | None = None
    carry: float | None = CHEST  # the height it is held at; None while dribbled
    _hand: complex = 0j
    _bounce: float = 0.5  # the phase of the dribble: 0 on the floor, 0.5 in the hand
    _target: complex | Athlete = 0j
    _target_height: float = CHEST
    _gravity: float = GRAVITY
    _steps_left: int = 0

    @property
    def flying(self) -> bool:
        return self._steps_left > 0

    @property
    def receiver(self) -> Athlete | None:
        return self._target if self.flying and isinstance(self._target, Athlete) else None

    def give(self, holder: Athlete) -> None:
        self.holder, self.carry, self._hand, self._steps_left = holder, CHEST, self.at - holder.at, 0

    def dribble(self) -> None:
        if self.carry is not None:
            self.carry, self._bounce = None, 0.5

    def throw(
        self, target: complex | Athlete, height: float, seconds: float, gravity: float = GRAVITY
    ) -> None:
        self.holder, self._target, self._target_height, self._gravity = None, target, height, gravity
        self._steps_left = max(2, round(seconds / STEP))

    def move(self, facing: complex) -> None:
        if self.holder:
            self._follow(self.holder, facing)
        elif self.flying:
            self._fly()

    def _follow(self, holder: Athlete, facing: complex) -> None:
        ahead = unit(holder.velocity + 4 * unit(facing - holder.at))
        hand = ahead * (0.6 - 0.8j if self.carry is None else 0.8) * REACH
        self._hand += (hand - self._hand) * 0.2
        self.at = holder.at + self._hand
        if self.carry is None:
            self._bounce = (self._bounce + STEP / DRIBBLE_SECONDS) % 1
            height = RADIUS + (DRIBBLE_TOP - RADIUS) * math.sin(math.pi * self._bounce) ** 0.8
            self.height = max(height, self.height - 1.2)
        else:
            self.height += (self.carry - self.height) * 0.2

    def _fly(self) -> None:
        target, steps = self._target, self._steps_left
        left = steps * STEP
        if isinstance(target, Athlete):
            hands = target.at + target.velocity * (left - STEP)
            target = hands + unit(self.at - hands) * min(REACH, abs(self.at - hands))
        self.at += (target - self.at) / steps
        self.height += (self._target_height - self.height) / steps + self._gravity * (left - STEP) * STEP / 2
        self._steps_left -= 1
