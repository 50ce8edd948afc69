"""The game log: what each of its two stores must do.

A game's data is filed under its epoch, a random name given when the game is created, so a reader can never
mix a deleted game with one that took its id.
"""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup

Given = TypeVar("Given")
Made = TypeVar("Made")

FORMAT = 2  # 1 had no packs, and fewer kinds of event
EPOCH_BITS = 36
LEASE_SECONDS = 2.0  # after this long with no sign of its feed, another may take a game
MOST_UNSYNCED = 4000  # events that viewers can be ahead of the disk, those of a whole log included
GAMES_PER_TURN = 250
DRAFT = "~"  # starts the id of a game that is still being loaded; no public id can


class StoreError(WeaksideError):
    """The store cannot be reached or written. An append that raised this may or may not have happened."""


class Entry(NamedTuple):
    """An event as it is stored: `body` is its JSON, and `possession` is 0 outside any."""

    seq: int
    type: str
    possession: int
    body: bytes

    @classmethod
    def of(cls, event: Event) -> "Entry":
        tag = str(event.__struct_config__.tag)
        return cls(event.seq, tag, event.possession or 0, msgspec.json.encode(event))


def numbered(entries: Sequence[Entry], after: int) -> list[Entry]:
    """Entries that were made with a `seq` of 0, as they are stored after this one."""
    return [
        entry._replace(seq=seq, body=entry.body.replace(b'"seq":0', b'"seq":%d' % seq, 1))
        for seq, entry in enumerate(entries, after + 1)
    ]


class Heading(Struct, gc=False):
    """What is said once about a game. Its `matchup` has no rosters, which keeps a listing small."""

    matchup: Matchup
    source: Literal["feed", "analysis"]
    created: float


class Jump(NamedTuple):
    """A gap in a feed's time, and the number of frames before it."""

    before: float
    after: float
    frames: int


class Progress(Struct, gc=False):
    """How far a game has come, and under which models. The clocks are those of its last frame."""

    models: str
    threshold: float
    frames: int = 0
    possessions: int = 0
    last_tick: int = 0  # its seq
    ended: bool = False
    time: float | None = None  # as the feed sent it
    period: int | None = None
    game_clock: float | None = None
    shot_clock: float | None = None
    score: tuple[int, int] | None = None
    event_time: float | None = None  # `time` as the events have it, if that differs
    engine_seq: int = 0  # how many of the events are the engine's, and not the scorer's
    court_in_doubt: bool = False
    power_cuts: tuple[int, ...] = ()  # the last seq that survived each
    problem: str | None = None
    notes: tuple[str, ...] = ()
    # What a new owner's timeline starts from:
    jump: Jump | None = None  # the latest, which may have to be taken back
    shift: float | None = None  # added to the feed's time; None until that has once gone back
    second: float = 1.0  # in the feed's time, if that is in microseconds or finer
    clocks: tuple[int | None, float | None] = (None, None)  # the last period and game clock that were known


class GameRecord(Struct, gc=False):
    id: str
    epoch: str
    owner: str  # the token of the lease, or ""
    revision: int  # the number of appends so far
    last_seq: int
    age: float  # seconds since the last append, or since the game was created
    heading: Heading
    progress: Progress

    @property
    def matchup(self) -> Matchup:
        return self.heading.matchup

    @property
    def ended(self) -> bool:
        return self.progress.ended

    def may_have_replaced(self, seq: int) -> bool:
        """Whether a viewer can have been sent another event under this number, which a power cut lost."""
        return any(last < seq <= last + MOST_UNSYNCED for last in self.progress.power_cuts)


class NewGame(NamedTuple):
    """What a claim stores if the game does not exist yet, encoded."""

    epoch: str
    heading: bytes
    matchup: bytes
    progress: bytes

    @classmethod
    def of(
        cls, matchup: Matchup, source: Literal["feed", "analysis"], created: float, progress: Progress
    ) -> "NewGame":
        replace = msgspec.structs.replace
        teams = replace(
            matchup, home=replace(matchup.home, players=()), away=replace(matchup.away, players=())
        )
        parts = (Heading(teams, source, created), matchup, progress)
        return cls(secrets.token_hex(5)[: EPOCH_BITS // 4], *map(msgspec.json.encode, parts))


class Append(NamedTuple):
    """Frames and the events they caused.

    It is stored only if `owner` and `revision` are still the game's, and the entries come next in `seq`.
    """

    game_id: str
    epoch: str
    owner: str
    revision: int
    frames: bytes
    entries: Sequence[Entry]
    progress: Progress
    snapshot: bytes = b""  # the engine's state after these frames, now and then


class Part(NamedTuple):
    """Something that is made from a finished game, and kept until the game is deleted."""

    name: str
    body: bytes


class GameLog(Protocol):
    """Every method raises `StoreError` when the store fails."""

    finished: asyncio.Event  # set when a finished game is added or changed here, for whoever packs them

    async def claim(self, game_id: str, feed: str, owner: str, new: NewGame) -> GameRecord | None:
        """Make `owner` the game's only writer, unless a feed other than `feed` holds a fresh lease."""

    async def redeclare(self, record: GameRecord, new: NewGame) -> None:
        """Give a game another heading and matchup."""

    async def renew(self, game_id: str, owner: str) -> bool:
        """Renew a lease. False if it has passed on."""

    async def release(self, game_id: str, owner: str) -> None: ...

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        """Store each atomically and renew its lease, or end it with the game. False means not stored."""

    async def correct(self, game_id: str, epoch: str, seen: int, entries: Sequence[Entry]) -> int | None:
        """Number and store corrections, whoever owns the game, and return the `seq` before them.

        None, with nothing stored, if the game is gone or has a correction later than the event `seen`.
        """

    async def sync(self) -> None:
        """Wait until all that is stored would survive a power cut."""

    async def game(self, game_id: str) -> GameRecord | None: ...

    async def games(self) -> list[GameRecord]:
        """Every game, drafts included."""

    async def matchup(self, epoch: str) -> Matchup | None: ...

    async def snapshot(self, epoch: str) -> tuple[int, bytes]:
        """The newest snapshot and the revision that it was taken at, or (0, b"")."""

    async def frames(self, epoch: str, after: int, limit: int) -> list[bytes]:
        """The frames of each of the next appends after a revision."""

    async def events(self, epoch: str, after: int, limit: int, ticks: bool = True) -> list[Entry]: ...

    async def possession(self, epoch: str, number: int) -> list[Entry]: ...

    async def follow(self, epoch: str, after: int, limit: int, seconds: float) -> list[Entry]:
        """As `events`, but waits up to `seconds` for there to be any."""

    async def parts(self, epoch: str, names: Sequence[str]) -> list[bytes | None]: ...

    async def put(self, game_id: str, epoch: str, part: Part) -> bool:
        """False if the game is gone. A pack's index gives up the loose appends, and is never replaced."""

    async def rename(self, game_id: str, new_id: str) -> bool:
        """Give a game another id and drop its lease. False if that id is taken."""

    async def delete(self, game_id: str) -> bool:
        """False if a fresh lease is held on the game, which is then left alone."""

    async def check(self) -> None:
        """Prove that the store takes writes."""

    async def maintain(self) -> None:
        """Do the store's housekeeping until cancelled."""

    async def close(self) -> None: ...


def check_format(found: int, place: str) -> None:
    if found > FORMAT:
        raise WeaksideError(
            f"{place} holds games in format {found}, and this version reads up to {FORMAT}: upgrade Weakside"
        )


async def in_turns(work: Callable[[Given], Made], games: Sequence[Given]) -> list[Made]:
    """`work` for each of a season's games, with turns for live ones in between."""
    made: list[Made] = []
    for start in range(0, len(games), GAMES_PER_TURN):
        made += map(work, games[start : start + GAMES_PER_TURN])
        await asyncio.sleep(0)
    return made


_decode_heading = msgspec.json.Decoder(Heading).decode
_decode_progress = msgspec.json.Decoder(Progress).decode


def game_record(
    game_id: str, epoch: str, owner: str, revision: int, seq: int, age: float, heading: bytes, progress: bytes
) -> GameRecord:
    parts = _decode_heading(heading), _decode_progress(progress)
    return GameRecord(game_id, epoch, owner, revision, seq, max(age, 0.0), *parts)
