"""Double teams: at each tick, and as events once they last."""

import msgspec

from weakside.engine.events import DoubleTeam, Event, Tick
from weakside.engine.events.advice import Doubling
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanStamp, Stamp, closed, opened
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.actions.double_teams import SLACK
from weakside.kernels.records import NOBODY, ON_COURT, STOPPAGE
from weakside.kernels.value.record import TEAMMATES

# The paper asks for two one-second windows running, which leaves out help on a drive or round a screen.
# Here the first window starts with the double, so the verdict does not depend on when the feed began.
SECOND_WINDOW = 1.0  # s
LONGEST_LAPSE = 0.3  # s: a single tick out of the radius does not end a double


class Standing(State):
    """The last advice to the defense, which holds for as long as that handler has the ball."""

    touch: int
    doubles: bool
    q_leave: list[float]  # by teammate


class Trap(State):
    """A double in progress, as it was at its start."""

    began: Stamp
    touch: int
    start: float  # the game's elapsed time then, and when it was last seen
    last: float
    handler_id: str
    open_player_id: str
    defender_ids: list[str]
    x: float
    y: float
    advised: bool | None
    id: int | None = None  # given once it has lasted long enough to count

    def event(self, span: SpanStamp, duration: float | None = None) -> DoubleTeam:
        return DoubleTeam(
            **span,
            handler_id=self.handler_id,
            open_player_id=self.open_player_id,
            defender_ids=self.defender_ids,
            x=self.x,
            y=self.y,
            advised=self.advised,
            duration=duration,
        )


class DoubleTeams:
    """Fills `Tick.doubling` and tells `double_team` events. It quotes any advice that the ticks carry."""

    def __init__(self, setting: Setting) -> None:
        self._ids = setting.ids
        self._trap: Trap | None = None
        self._standing: Standing | None = None

    def follow(self, reading: Reading) -> None:
        if (tick := reading.tick) is not None:
            if self._trap or tick.double or reading.open != NOBODY:
                self._follow(reading, tick)
        elif reading.kind == STOPPAGE:
            reading.events += self._close(reading.stamp)

    def _follow(self, reading: Reading, tick: Tick) -> None:
        elapsed, touch, handler, left_open = reading.elapsed, reading.touch, reading.handler, reading.open
        standing = self._standing if self._standing and self._standing.touch == touch else None
        if tick.double:
            self._standing = Standing(touch, tick.double.advice == "double", [*reading.q_leave])
        trap = self._trap
        if trap and (touch != trap.touch or (left_open == NOBODY and elapsed - trap.last > LONGEST_LAPSE)):
            reading.events += self._close(reading.stamp)
        if left_open == NOBODY:
            return
        now, defenders = reading.stamp, (reading.first_doubler, reading.second_doubler)
        q = standing.q_leave[TEAMMATES[handler].index(left_open)] if standing else None
        tick.doubling = Doubling(tick.players[left_open].id, q)
        trap = self._trap = self._trap or Trap(
            began=now,
            touch=touch,
            start=elapsed,
            last=elapsed,
            handler_id=tick.players[handler].id,
            open_player_id=tick.doubling.open_player_id,
            defender_ids=[tick.players[ON_COURT + slot].id for slot in defenders],
            x=tick.players[handler].x,
            y=tick.players[handler].y,
            advised=standing.doubles if standing else None,
        )
        trap.last = elapsed
        if trap.id is None and trap.last - trap.start + SLACK >= SECOND_WINDOW:
            trap.id = self._ids.next(DoubleTeam)
            reading.events.append(trap.event(opened(trap.id, trap.began, now)))

    def _close(self, now: Stamp) -> list[Event]:
        trap, self._trap = self._trap, None
        if trap is None or trap.id is None:
            return []
        return [trap.event(closed(trap.id, trap.began, now), round(trap.last - trap.start, 3))]

    def snapshot(self) -> object:
        return self._trap, self._standing

    def restore(self, state: object) -> None:
        self._trap, self._standing = msgspec.convert(state, tuple[Trap | None, Standing | None])
