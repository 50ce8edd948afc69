"""Which of a feed's messages are accepted, and the refusal that names what is wrong with each other one."""

import json
import math
import re
from typing import Any

import msgspec
from msgspec import Raw, Struct

from weakside.engine.matchup import Matchup
from weakside.feeds.protocol import MAX_ID_LENGTH, Frame, GameOver, Refusal
from weakside.service.settings import (
    MAX_FRAMES_PER_GAME,
    MAX_FRAMES_PER_MESSAGE,
    MAX_FRAMES_PER_SECOND,
    MAX_GAME_MESSAGE_BYTES,
    MAX_PLAYERS_PER_GAME,
)

Message = Frame | Matchup | GameOver | list[Raw]

_messages: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)
_frames = msgspec.json.Decoder(Frame)
UNREADABLE = (ValueError, RecursionError)  # msgspec's errors are ValueErrors


class Timed(Struct):
    time: float | None = None


def parse(data: str | bytes) -> Message | Refusal:
    """One message. An array is left in pieces for `parse_frame`, so that each is judged alone."""
    try:
        try:
            message = _messages.decode(data)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            # Python's encoder writes NaN, which JSON lacks, for what a tracking system did not see.
            data = msgspec.json.encode(json.loads(data, parse_constant=lambda _: None))
            message = _messages.decode(data)
    except UNREADABLE as error:
        return _malformed(error, data)
    if isinstance(message, list) and len(message) > MAX_FRAMES_PER_MESSAGE:
        return Refusal("too_large", f"an array holds at most {MAX_FRAMES_PER_MESSAGE:,} frames")
    if isinstance(message, Matchup):
        return check_matchup(message, len(data)) or message
    return message


def parse_frame(piece: Raw) -> Frame | Refusal:
    try:
        return _frames.decode(piece)
    except UNREADABLE as error:
        return _malformed(error, piece)


def _malformed(error: Exception, data: Any) -> Refusal:
    if not isinstance(error, msgspec.ValidationError):
        return Refusal("invalid_json", f"not JSON: {error}")
    cause, _, path = str(error).rpartition(" - at `$") if " - at `$" in str(error) else (str(error), "", "")
    missing = re.fullmatch(r"Object missing required field `(\w+)`", cause)
    field = f"{path.rstrip('`')}.{missing[1] if missing else ''}".strip(".") or None
    try:
        time = msgspec.json.decode(data, type=Timed).time
    except UNREADABLE:
        time = None
    return Refusal("invalid_field", f"{field or 'message'}: {cause[:200]}", field, time)


def check_matchup(matchup: Matchup, size: int) -> Refusal | None:
    if size > MAX_GAME_MESSAGE_BYTES:
        return Refusal("too_large", f"a game message takes at most {MAX_GAME_MESSAGE_BYTES:,} bytes")
    if matchup.home.id == matchup.away.id:
        return Refusal("invalid_field", "the two teams have the same id", "away.id")
    if len(matchup.home.players) + len(matchup.away.players) > MAX_PLAYERS_PER_GAME:
        return Refusal("too_many_players", f"a game has at most {MAX_PLAYERS_PER_GAME} players", "players")
    for side, team in (("home", matchup.home), ("away", matchup.away)):
        if not 0 < len(team.id) <= MAX_ID_LENGTH:
            return Refusal("invalid_field", f"an id has 1 to {MAX_ID_LENGTH} characters", f"{side}.id")
    return None


class Limits:
    """What no game may exceed, whatever its frames' order."""

    def __init__(self, frames: int) -> None:
        self._frames = frames
        self._players: set[str] = set()
        self._last_ids: list[str] = []  # of a frame whose players were admitted
        self._second_starts, self._in_second = -math.inf, 0

    def admit(self, frame: Frame) -> Refusal | None:
        """Count the frame, or say why not."""
        time = frame.time
        if not self._second_starts <= time < self._second_starts + 1:
            self._second_starts, self._in_second = time, 0
        if self._in_second >= MAX_FRAMES_PER_SECOND:
            problem = "frame_rate", f"more than {MAX_FRAMES_PER_SECOND} frames in one second of time", "time"
        elif self._frames >= MAX_FRAMES_PER_GAME:
            problem = "too_many_frames", f"a game has at most {MAX_FRAMES_PER_GAME:,} frames", "time"
        elif bad := self._bad_players(frame):
            problem = bad
        else:
            self._in_second += 1
            self._frames += 1
            return None
        return Refusal(*problem, time=time)

    def _bad_players(self, frame: Frame) -> tuple[str, str, str] | None:
        order = [player.id for player in frame.home + frame.away]
        if order == self._last_ids:
            return None
        if len(ids := set(order)) < len(order):
            at = next(index for index, id in enumerate(order) if id in order[:index])
            field = f"home[{at}].id" if at < len(frame.home) else f"away[{at - len(frame.home)}].id"
            return "invalid_field", f"player {order[at]} is in the frame twice", field
        if not ids <= self._players:
            if len(ids | self._players) > MAX_PLAYERS_PER_GAME:
                return "too_many_players", f"a game has at most {MAX_PLAYERS_PER_GAME} players", "id"
            self._players |= ids
        self._last_ids = order
        return None
