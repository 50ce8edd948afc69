"""From the detector's verdict at each tick to `double_team` events."""

from typing import Any

import msgspec

from weakside.engine.events import DoubleTeam, Event, Tick
from weakside.engine.models.advice_inputs import Moment
from weakside.kernels.actions.double_teams import SLACK
from weakside.kernels.records import NOBODY, ON_COURT

# The paper asks for two one-second windows running, which leaves out help on a drive or round a screen.
# Here the first window starts with the double, so the verdict does not depend on when the feed began.
SECOND_WINDOW = 1.0  # s
LONGEST_LAPSE = 0.3  # s: a single tick out of the radius does not end a double


class Trap(msgspec.Struct):
    """A double in progress. Its event has id 0 until it has lasted long enough to count."""

    event: DoubleTeam
    touch: int
    start: float
    last: float


class DoubleTeams:
    def __init__(self) -> None:
        self.last_id = 0
        self.trap: Trap | None = None

    def follow(self, tick: Tick, moment: Moment, stamp: dict[str, Any], advised: bool | None) -> list[Event]:
        events: list[Event] = []
        if trap := self.trap:
            lapsed = moment.open == NOBODY and moment.elapsed - trap.last > LONGEST_LAPSE
            if lapsed or moment.touch != trap.touch:
                events = self.close(stamp)
        if moment.open == NOBODY:
            return events
        if self.trap is None:
            self.trap = Trap(
                opened(tick, moment, stamp, advised), moment.touch, moment.elapsed, moment.elapsed
            )
        trap = self.trap
        trap.last = moment.elapsed
        if not trap.event.id and trap.last - trap.start + SLACK >= SECOND_WINDOW:
            trap.event.id = self.last_id = self.last_id + 1
            events.append(told(trap.event, stamp))
        return events

    def close(self, stamp: dict[str, Any]) -> list[Event]:
        trap, self.trap = self.trap, None
        if trap is None or not trap.event.id:
            return []
        return [told(trap.event, stamp, phase="end", duration=round(trap.last - trap.start, 3))]

    def snapshot(self) -> Any:
        return self.last_id, msgspec.to_builtins(self.trap)

    def restore(self, state: Any) -> None:
        self.last_id, self.trap = msgspec.convert(state, tuple[int, Trap | None])


def opened(tick: Tick, moment: Moment, stamp: dict[str, Any], advised: bool | None) -> DoubleTeam:
    handler = tick.players[moment.handler]
    return DoubleTeam(
        id=0,
        phase="start",
        start_time=tick.time,
        start_clock=tick.game_clock,
        handler_id=handler.id,
        open_player_id=tick.players[moment.open].id,
        defender_ids=[tick.players[ON_COURT + slot].id for slot in (moment.first, moment.second)],
        x=handler.x,
        y=handler.y,
        advised=advised,
        **stamp,
    )


def told(event: DoubleTeam, stamp: dict[str, Any], **changes: Any) -> DoubleTeam:
    """A copy of the event, caused by the frame of `stamp`."""
    now = {name: stamp[name] for name in ("time", "period", "game_clock")}
    return msgspec.structs.replace(event, **now, **changes)
