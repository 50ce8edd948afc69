"""The feed socket's messages, and their conversion to and from the engine's frames."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from math import isnan, nan
from typing import Annotated

import numpy as np
from msgspec import UNSET, Meta, Struct, UnsetType

from weakside.engine.frames import UNKNOWN_FRAME, Frames, Lineup
from weakside.kernels.records import FRAME, MAX_PLAYERS

MAX_ID_LENGTH = 64

Feet = Annotated[float, Meta(ge=-1000, le=1000)]
Clock = Annotated[float, Meta(ge=-60, le=36_000)]
# A data frame with a gap in it turns whole numbers into floats.
Points = Annotated[int, Meta(ge=0, le=1000)] | Annotated[float, Meta(ge=0, le=1000, multiple_of=1)]
Period = Annotated[int, Meta(ge=0, le=99)] | Annotated[float, Meta(ge=0, le=99, multiple_of=1)]


class Position(Struct, omit_defaults=True, gc=False):
    id: Annotated[str, Meta(min_length=1, max_length=MAX_ID_LENGTH)]
    x: Feet | None
    y: Feet | None
    error: Annotated[float, Meta(ge=0, le=1000)] | None = None
    detected: bool | None = None


Side = Annotated[list[Position], Meta(max_length=MAX_PLAYERS)]


class Nothing(Struct, forbid_unknown_fields=True, gc=False):
    """`{}`, which some vendors send for a ball that they did not see."""


class Frame(Struct, kw_only=True, omit_defaults=True, gc=False, tag_field="type", tag="frame"):
    time: float
    period: Period | None = None
    game_clock: Clock | None = None
    shot_clock: Clock | None = None
    score: tuple[Points | None, Points | None] | None = None
    ball: Annotated[list[Feet | None], Meta(min_length=2, max_length=3)] | Nothing | None = None
    home: Side
    away: Side

    def standing(self) -> tuple[int | None, tuple[int, int] | None]:
        """The period and the score, which is known only if both its sides are."""
        home, away = self.score or (None, None)
        score = None if home is None or away is None else (int(home), int(away))
        return None if self.period is None else int(self.period), score


class GameOver(Struct, tag_field="type", tag="end"):
    pass


class Ready(Struct, omit_defaults=True, tag_field="type", tag="ready"):
    last_time: float | None
    ended: bool = False
    frames: int | None = None  # in the game; only for a feed that asks for counts


class Ack(Struct, omit_defaults=True, gc=False, tag_field="type", tag="ack"):
    time: float | None
    ended: bool = False
    frames: int | None = None  # as in `Ready`
    messages: int | None = None  # of this connection, whose every frame is stored or refused; likewise


class Refusal(Struct, tag_field="type", tag="error"):
    code: str
    message: str
    field: str | None = None
    time: float | None = None
    kept: bool | UnsetType = UNSET  # true if no frame is lost by it


# The refusals that close the socket, and that a feed gets past by connecting again.
PASSING = frozenset({"store_unavailable", "fenced", "too_many_games"})

_OFFSET = {name: field[1] for name, field in (FRAME.fields or {}).items()}
_UNKNOWN = UNKNOWN_FRAME.tobytes()
_CLOCKS = struct.Struct("dddiiiifff")  # FRAME's fields from `time` to `ball`
_FLOAT = struct.Struct("f")
_XY, _pack_xy = _OFFSET["xy"], struct.Struct("ff").pack_into


@lru_cache(4096)
def _layout(ids: tuple[str, ...], at_home: int) -> tuple[tuple[Lineup], list[tuple[int, int]]]:
    """A frame's `lineups`, and the slot in its record of each index in `ids`, which are home then away.

    While the players stay the same so does the tuple, which spares the tracker comparing it.
    """
    home, away = (sorted(side, key=ids.__getitem__) for side in (range(at_home), range(at_home, len(ids))))
    lineup = Lineup(tuple(ids[at] for at in home), tuple(ids[at] for at in away))
    return (lineup,), [*enumerate(home), *enumerate(away, MAX_PLAYERS)]


class Packer:
    """Packs messages as the engine's records. `struct` does this several times faster than NumPy."""

    __slots__ = ("_lineups", "_packed", "count")

    def __init__(self) -> None:
        self.count, self._packed = 0, bytearray()
        self._lineups: tuple[Lineup, ...] = ()

    def add(self, frame: Frame) -> None:
        packed, start, players = self._packed, len(self._packed), frame.home + frame.away
        alone, places = _layout(tuple([player.id for player in players]), len(frame.home))
        if not self._lineups or self._lineups[-1] != alone[0]:
            self._lineups += alone
        packed += _UNKNOWN
        self.count += 1
        xy = start + _XY
        for slot, at in places:
            player = players[at]
            if player.x is not None and player.y is not None:
                _pack_xy(packed, xy + 8 * slot, player.x, player.y)
            if player.error is not None:
                _FLOAT.pack_into(packed, start + _OFFSET["error"] + 4 * slot, player.error)
            if player.detected is False:
                packed[start + _OFFSET["extrapolated"] + slot] = 1
        ball = frame.ball if isinstance(frame.ball, list) else [None]
        if len(ball) < 3 or None in ball:
            ball = [nan if value is None else value for value in (*ball, None, None)[:3]]
        period, score = frame.standing()
        _CLOCKS.pack_into(
            packed,
            start,
            frame.time,
            nan if frame.game_clock is None else frame.game_clock,
            nan if frame.shot_clock is None else frame.shot_clock,
            period or 0,
            len(self._lineups) - 1,
            *(score or (-1, -1)),
            *ball,
        )

    def take(self) -> Frames:
        """All that was added since the last time."""
        frames = Frames(np.frombuffer(self._packed, FRAME), self._lineups)
        self.count, self._packed, self._lineups = 0, bytearray(), ()
        return frames


def to_frames(frames: Sequence[Frame]) -> Frames:
    packer = Packer()
    for frame in frames:
        packer.add(frame)
    return packer.take()


def from_frames(frames: Frames) -> list[Frame]:
    """The messages that `to_frames` turns back into exactly these frames."""
    widest = max((len(ids) for lineup in frames.lineups for ids in lineup), default=0)
    records = frames.records
    columns = [
        *(
            records[name]
            for name in ("time", "period", "game_clock", "shot_clock", "score", "ball", "lineup")
        ),
        *(records[name][:, :, :widest] for name in ("xy", "error", "extrapolated")),
    ]
    messages = []
    for time, period, game_clock, shot_clock, score, ball, lineup, *players in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        home, away = (
            [
                Position(id, _known(x), _known(y), _known(error), False if extrapolated else None)
                for id, (x, y), error, extrapolated in zip(*side, strict=False)
            ]
            for side in zip(frames.lineups[lineup], *players, strict=True)
        )
        messages.append(
            Frame(
                time=time,
                period=period or None,
                game_clock=_known(game_clock),
                shot_clock=_known(shot_clock),
                score=None if min(score) < 0 else (score[0], score[1]),
                ball=None if isnan(ball[0]) else [_known(value) for value in ball],
                home=home,
                away=away,
            )
        )
    return messages


def _known(value: float) -> float | None:
    return None if isnan(value) else value
