"""Which of a feed's messages are accepted, and the refusal that names what is wrong with each other one."""

import json
import re
from typing import Any

import msgspec
from msgspec import Raw, Struct

from weakside.engine.game import Matchup
from weakside.feeds.protocol import MAX_ID_LENGTH, Frame, GameOver, Refusal
from weakside.service.settings import (
    MAX_FRAMES_PER_GAME,
    MAX_FRAMES_PER_MESSAGE,
    MAX_FRAMES_PER_SECOND,
    MAX_GAME_MESSAGE_BYTES,
    MAX_PLAYERS_PER_GAME,
)

MAX_TIME = 1e11  # Unix time in milliseconds is past this, and in seconds will not be for 3,000 years
MAX_JUMP_SECONDS = 3600.0
NEXT_FRAME_SECONDS = 1.0  # the slowest feeds run at 2 Hz
FRAMES_TO_BELIEVE_A_JUMP = 50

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


class Gate:
    """Judges each frame against those before it."""

    def __init__(self, last_time: float | None, count: int, ended: bool) -> None:
        self.ended = ended
        self._resumed_at = self._last_time = -MAX_TIME if last_time is None else last_time
        self._count = count
        self._players: set[str] = set()
        self._second_ends, self._in_second = -MAX_TIME, 0
        self._jumped_to, self._since_jump = -MAX_TIME, 0

    def is_resent(self, frame: Frame) -> bool:
        return self._count > 0 and frame.time <= self._resumed_at

    def refuse(self, frame: Frame) -> Refusal | None:
        """Why a frame is refused; or None, and it counts as accepted."""
        if problem := self._bad_time(frame.time) or self._over_limit(frame.time) or self._bad_players(frame):
            return Refusal(*problem, time=frame.time)
        if frame.time >= self._second_ends:
            self._second_ends, self._in_second = frame.time + 1, 0
        self._in_second += 1
        self._count += 1
        self._last_time, self._since_jump = frame.time, 0
        return None

    def _bad_time(self, time: float) -> tuple[str, str, str] | None:
        last = self._last_time
        if self.ended:
            return "game_ended", "this game has ended; feed a new one under another id", "time"
        if abs(time) >= MAX_TIME:
            return "time_jump", "time is too large to be in seconds", "time"
        if not self._count or 0 < time - last <= NEXT_FRAME_SECONDS:
            return None
        if time <= last:
            # A first frame has nothing to be judged against, so it is those after it that show it up.
            if self._count == 1 and self._believed(time):
                self._second_ends = -MAX_TIME
                return None
            return "time_order", f"time must increase, and the last frame's was {last}", "time"
        in_milliseconds = last < time / 1000 <= last + NEXT_FRAME_SECONDS
        if (time - last > MAX_JUMP_SECONDS or in_milliseconds) and not self._believed(time):
            return "time_jump", f"time jumps from {last}; it must be in seconds", "time"
        return None

    def _believed(self, time: float) -> bool:
        """After a real break, such as a power cut, the frames that follow agree with the jump."""
        agrees = 0 < time - self._jumped_to <= NEXT_FRAME_SECONDS
        self._jumped_to, self._since_jump = time, self._since_jump + 1 if agrees else 0
        return self._since_jump >= FRAMES_TO_BELIEVE_A_JUMP

    def _over_limit(self, time: float) -> tuple[str, str, str] | None:
        if time < self._second_ends and self._in_second >= MAX_FRAMES_PER_SECOND:
            return "frame_rate", f"more than {MAX_FRAMES_PER_SECOND} frames in one second of time", "time"
        if self._count >= MAX_FRAMES_PER_GAME:
            return "too_many_frames", f"a game has at most {MAX_FRAMES_PER_GAME:,} frames", "time"
        return None

    def _bad_players(self, frame: Frame) -> tuple[str, str, str] | None:
        everyone = frame.home + frame.away
        ids = {player.id for player in everyone}
        if len(ids) < len(everyone):
            order = [player.id for player in everyone]
            at = next(index for index, id in enumerate(order) if id in order[:index])
            field = f"home[{at}].id" if at < len(frame.home) else f"away[{at - len(frame.home)}].id"
            return "invalid_field", f"player {order[at]} is in the frame twice", field
        if not ids <= self._players:
            if len(ids | self._players) > MAX_PLAYERS_PER_GAME:
                return "too_many_players", f"a game has at most {MAX_PLAYERS_PER_GAME} players", "id"
            self._players |= ids
        return None
