"""Speaking to the service as an outside program would: plain JSON over real sockets."""

import asyncio
import json
import secrets
import threading
from contextlib import contextmanager, suppress
from itertools import cycle
from types import SimpleNamespace

import msgspec
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from weakside.engine import Engine
from weakside.feeds.protocol import from_frames

PATIENCE = 30
TEAMS = {"type": "game", "home": {"id": "1"}, "away": {"id": "2"}}


def plain(value):
    return json.loads(msgspec.json.encode(value))


def frame(time, **more):
    return {"type": "frame", "time": time, "home": [{"id": "7", "x": -20.0, "y": 3.0}], "away": [], **more}


def messages(frames):
    return plain(from_frames(frames))


def undisturbed(matchup, frames):
    engine = Engine(matchup)
    return plain(engine.feed(frames) + engine.finish())


def new_id():
    return f"g{secrets.token_hex(4)}"


class Line:
    def __init__(self, socket):
        self.socket = socket

    def send(self, message):
        self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def next(self, seconds=PATIENCE):
        return json.loads(self.socket.recv(seconds))

    def ask(self, message):
        self.send(message)
        return self.next()

    def until(self, **wanted):
        """Every message up to and including the first that has these values."""
        seen = [self.next()]
        while not wanted.items() <= seen[-1].items():
            seen.append(self.next())
            assert sum(each["type"] == "status" for each in seen[-PATIENCE:]) < PATIENCE, f"no {wanted}"
        return seen

    def store(self, frames):
        """Send an array and wait for its ack; return the refusals."""
        self.send(frames)
        return [
            reply for reply in self.until(type="ack", time=frames[-1]["time"]) if reply["type"] == "error"
        ]


@contextmanager
def connect_securely(url, **options):
    """The threaded client reads and writes one SSL object at once, which now and then hangs a handshake."""

    async def wait(step, seconds=PATIENCE):
        return await asyncio.wait_for(step, seconds)

    with asyncio.Runner() as runner:
        socket = runner.run(wait(connect_async(url, **options)))
        try:
            yield SimpleNamespace(
                send=lambda message: runner.run(wait(socket.send(message))),
                recv=lambda seconds: runner.run(wait(socket.recv(), seconds)),
            )
        finally:
            runner.run(socket.close())


@contextmanager
def dial(server, path, **options):
    if server.token:
        options.setdefault("additional_headers", {"Authorization": f"Bearer {server.token}"})
    with (connect_securely if "ssl" in options else connect)(
        server.ws_url + path, proxy=None, close_timeout=1, **{"max_queue": None, **options}
    ) as socket:
        yield Line(socket)


@contextmanager
def feeding(server, game_id, matchup=TEAMS):
    with dial(server, f"/v1/games/{game_id}/frames") as line:
        line.ready = line.ask(plain(matchup))
        yield line


def watching(server, game_id, query="after=0", **options):
    return dial(server, f"/v1/games/{game_id}/events?{query}", **options)


def events_of(seen):
    return [message for message in seen if "seq" in message]


class Follower:
    """A viewer that keeps reconnecting with `after` and `epoch`, to each of these servers in turn."""

    def __init__(self, game_id, *servers):
        self.events, self.others = [], []
        self._game_id, self._servers, self._stop = game_id, servers, threading.Event()
        self._thread = threading.Thread(target=self._follow)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, kind, *_):
        self._thread.join(0 if kind else PATIENCE)
        self._stop.set()
        self._thread.join()

    def _follow(self):
        epoch = ""
        for server in cycle(self._servers):
            query = f"after={len(self.events)}&epoch={epoch}"
            with suppress(OSError, WebSocketException), watching(server, self._game_id, query) as line:
                while not self._stop.is_set():
                    message = line.next(5)
                    (self.events if "seq" in message else self.others).append(message)
                    epoch = message.get("epoch") or epoch
                    if message["type"] in ("end", "reset"):
                        return
            if self._stop.wait(0.05):
                return
