"""Following a scorer's live log, at an address or in a file, into a service."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Protocol

import httpx

from weakside.engine.errors import WeaksideError
from weakside.feeds.address import is_loopback
from weakside.feeds.archives import Content, read_bytes
from weakside.feeds.download.retries import LONGEST_PAUSE, asked_pause
from weakside.feeds.play_by_play.read import MAX_BYTES, parse_play_by_play
from weakside.feeds.remote import Refused, Remote

TIMEOUT = 10.0  # s, for the whole of a reply
RESEND = 30.0  # s: sending twice changes nothing, and a service may have lost the game and been fed it again
# A file that is being written afresh, or a stale copy from a cache, looks like a log with entries withdrawn.
FEW_WITHDRAWN = 3
SHRUNK_FOR = 10.0  # s for which a log must stay much shorter to be believed
UNFINISHED_FOR = 1.0  # s for which a log may be cut short before that is taken for its state
AFTER_THE_END = 600.0  # s without a change, once the game has ended: the scorer still checks his sheet
NOT_ALLOWED = (401, 403)
BAD_LOG = (400, 413, 415, 422)


class Source(Protocol):
    every: float  # seconds between looks

    def read(self) -> bytes: ...


class File:
    every = 0.2

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise WeaksideError(f"{path} is a folder: name the file that the scorer writes.")
        self._path = path

    def read(self) -> bytes:
        try:
            return bytes(read_bytes(self._path, MAX_BYTES))
        except OSError as error:
            raise WeaksideError(f"Cannot read {self._path}: {error.strerror}.") from None


class Page:
    every = 1.0

    def __init__(self, url: httpx.URL, client: httpx.Client) -> None:
        self._url, self._client = url, client
        self._name = str(self._url.copy_with(userinfo=b"", query=None))  # either may hold a key
        self._content, self._tag, self._not_before = b"", "", 0.0

    def read(self) -> bytes:
        time.sleep(max(0, self._not_before - time.monotonic()))
        headers = {"If-None-Match": self._tag} if self._tag else {}
        try:
            with self._client.stream("GET", self._url, headers=headers) as response:
                if response.status_code != httpx.codes.NOT_MODIFIED:
                    self._content, self._tag = self._body(response), response.headers.get("ETag", "")
        except httpx.HTTPError as error:
            raise WeaksideError(f"Cannot reach {self._name}: {str(error) or type(error).__name__}.") from None
        return self._content

    def _body(self, response: httpx.Response) -> bytes:
        if not response.is_success:
            self._not_before = time.monotonic() + min(asked_pause(response) or 0, LONGEST_PAUSE)
            raise WeaksideError(f"{self._name} answered {response.status_code} {response.reason_phrase}.")
        content, deadline = Content(Path("The log"), MAX_BYTES), time.monotonic() + TIMEOUT
        for chunk in response.iter_bytes():
            content.write(chunk)
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply is too slow")
        return content.getvalue()


@contextmanager
def source_at(place: str) -> Iterator[Source]:
    if "://" not in place:
        yield File(Path(place))
        return
    try:
        url = httpx.URL(place)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise WeaksideError("The scorer's address must look like https://HOST/PATH.")
    with httpx.Client(follow_redirects=True, timeout=TIMEOUT, trust_env=not is_loopback(url.host)) as client:
        yield Page(url, client)


class Follower:
    """Sends the log whenever it has changed and is whole. `tell` hears of each trouble once."""

    def __init__(self, source: Source, service: Remote, game_id: str, tell: Callable[[str], None]) -> None:
        self._source, self._service, self._game_id, self._tell = source, service, game_id, tell
        self._seen: bytes | None = None
        self._seen_at = self._due = 0.0
        self._entries = self._sent = 0  # in the log that was seen, and in the one last sent
        self._fault: str | None = None  # why what was seen is no log
        self._trouble: str | None = None

    def run(self, stop: Event, every: float | None = None) -> None:
        """Until `stop` is set, the game is well over, or the service will not have us."""
        while not stop.is_set():
            try:
                if self._look(time.monotonic()) and self._is_over():
                    return
            except WeaksideError as error:
                if isinstance(error, Refused) and error.status in NOT_ALLOWED:
                    raise
                if str(error) != self._trouble:
                    self._tell(f"Still trying: {error}")
                self._trouble = str(error)
            stop.wait(every or self._source.every)

    def _look(self, now: float) -> bool:
        """Whether the log was sent."""
        content = self._source.read()
        if content != self._seen:
            self._seen, self._seen_at = content, now
            try:
                self._entries, self._fault = len(parse_play_by_play(content, self._game_id)), None
                self._due = now + self._patience(content, self._entries)
            except WeaksideError as error:  # as a rule, it is being written
                self._due, self._fault = now + UNFINISHED_FOR, str(error)
        if now < self._due:
            return False
        if self._fault:
            raise WeaksideError(self._fault)
        try:
            self._service.correct(self._game_id, content)
        except WeaksideError as error:
            self._due = now + (RESEND if isinstance(error, Refused) and error.status in BAD_LOG else 1)
            raise
        if self._trouble or self._entries != self._sent:
            self._tell(f"Sent {self._entries:,} entries.")
        self._sent, self._trouble, self._due = self._entries, None, now + RESEND
        return True

    def _patience(self, content: bytes, entries: int) -> float:
        if entries < self._sent - FEW_WITHDRAWN:
            return SHRUNK_FOR
        return 0 if content.rstrip(b"\0 ").endswith((b"\n", b"\r", b"}", b"]")) else UNFINISHED_FOR

    def _is_over(self) -> bool:
        quiet = time.monotonic() - self._seen_at > AFTER_THE_END
        return quiet and self._service.game(self._game_id)["feed"] == "ended"
