"""Whether a man is open, as a coach would see it on film. `slot` and `handler` index a tick's players."""

from weakside.engine.events import Tick
from weakside.kernels.features.passes import REACH, RELEASE_ROOM
from weakside.kernels.records import ON_COURT

ROOM = 6.0  # ft to the nearest defender: nobody passes up a shot with a man on his hip
# An opening that nobody would dispute, in feet and seconds:
WIDE_ROOM, CLOSEOUT = 9.0, 0.4  # he has this room, and will still have ROOM after so long
SET_SPEED = 5.0  # at most
ONE_PASS, WIDE_LANE = 27.0, 3.5
TRAP = 5.0  # two defenders this near the passer
GATHERED = 7.0  # a ball this high is on its way to be shot or passed


def is_open(tick: Tick, slot: int, handler: int, room: float = ROOM, lane: float = REACH) -> bool:
    """Whether a man has room and, unless he has the ball, nobody stands in the way of a pass to him."""
    man, ball, *defenders = (
        complex(each.x, each.y)
        for each in (tick.players[slot], tick.players[handler], *tick.players[ON_COURT:])
    )
    if min(abs(defender - man) for defender in defenders) < room:
        return False
    length = abs(man - ball)
    places = [(defender - ball) / (man - ball) * length for defender in defenders] if length else []
    return not any(RELEASE_ROOM < place.real < length and abs(place.imag) < lane for place in places)


def is_plainly_open(tick: Tick, slot: int, handler: int) -> bool:
    """In the half court, with his feet set and room that lasts, and the ball at most one easy pass away."""
    spots = [complex(each.x, each.y) for each in tick.players]
    moving = [complex(each.vx, each.vy) for each in tick.players]
    defense = range(ON_COURT, len(spots))
    trapped = sum(abs(spots[each] - spots[handler]) < TRAP for each in defense) > 1
    gathered = tick.ball is not None and (tick.ball[2] or 0) > GATHERED
    return (
        tick.half_court
        and abs(moving[slot]) < SET_SPEED
        and is_open(tick, slot, handler, WIDE_ROOM, WIDE_LANE)
        and all(abs(spots[each] + CLOSEOUT * moving[each] - spots[slot]) > ROOM for each in defense)
        and (slot == handler or (abs(spots[slot] - spots[handler]) < ONE_PASS and not (trapped or gathered)))
    )
