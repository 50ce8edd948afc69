"""Each shot, trip to the line and turnover as a play, with its type."""

import msgspec

from weakside.engine.events import Action, Attempt, Event, FreeThrow, Shot, Touch, Turnover
from weakside.engine.events.play import Ending
from weakside.engine.play_types import Origin, origin_of
from weakside.engine.saved_state import State
from weakside.engine.spans import Stamp, closed
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.actions.history import AHEAD
from weakside.kernels.records import POSSESSION_END, TICK, TICK_SECONDS

ACTIONS_KNOWN = (AHEAD + 0.5) * TICK_SECONDS  # s after a play
KEPT = 12  # of a possession's latest touches, and of its actions


class Ended(State):
    """A play that is still to be told."""

    when: Stamp
    player_id: str | None
    ending: Ending
    points: int


class Plays:
    """Tells a play once the actions before it are known and no free throw is to come."""

    def __init__(self, setting: Setting) -> None:
        self._ids = setting.ids
        self._touches: list[Touch] = []
        self._actions: list[Action] = []
        self._ended: list[Ended] = []

    def follow(self, reading: Reading) -> None:
        kind, events = reading.kind, reading.events
        if kind != TICK or reading.watches:
            for event in events:
                self._note(event)
        if kind == POSSESSION_END:
            events[:0] = [self._tell(play, reading.stamp) for play in self._ended]
            self._touches, self._actions, self._ended = [], [], []
        while self._ended and kind == TICK and reading.time - self._ended[0].when["time"] > ACTIONS_KNOWN:
            events.append(self._tell(self._ended.pop(0), reading.stamp))

    def _note(self, event: Event) -> None:
        if isinstance(event, Touch):
            self._touches = [*self._touches[1 - KEPT :], event]
        elif isinstance(event, Action):
            self._actions = [*self._actions[1 - KEPT :], event]
        elif isinstance(event, Shot):
            self._end(event, "shot", event.value * event.made)
        elif isinstance(event, Turnover):
            self._end(event, "turnover", 0)
        elif isinstance(event, FreeThrow):
            last = self._ended[-1] if self._ended else None
            if last is None or last.player_id != event.player_id or last.ending == "turnover":
                self._end(event, "free_throws", int(event.made))
                return
            last.ending = last.ending if last.points else "free_throws"  # a miss with a foul is no shot
            last.points += event.made

    def _end(self, event: Shot | Turnover | FreeThrow, ending: Ending, points: int) -> None:
        when: Stamp = {
            "time": event.start_time,
            "period": event.period,
            "game_clock": event.start_clock,
            "possession": event.possession,
            "chance": event.chance,
            "team_id": event.team_id,
            "attack_direction": event.attack_direction,
        }
        self._ended.append(Ended(when, event.player_id, ending, points))

    def _tell(self, play: Ended, now: Stamp) -> Attempt:
        before = [touch for touch in self._touches if touch.start_time <= play.when["time"]]
        own = next((touch for touch in before[:-3:-1] if play.player_id in (None, touch.player_id)), None)
        origin = origin_of(own, self._touches, self._actions) if own else Origin("other")
        return Attempt(
            **closed(self._ids.next(Attempt), play.when, now),
            player_id=play.player_id,
            ending=play.ending,
            points=play.points,
            play_type=origin.play_type if before else None,
            action_id=origin.action.id if origin.action else None,
        )

    def snapshot(self) -> object:
        return self._touches, self._actions, self._ended

    def restore(self, state: object) -> None:
        self._touches, self._actions, self._ended = msgspec.convert(
            state, tuple[list[Touch], list[Action], list[Ended]]
        )
