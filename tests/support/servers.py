"""Real processes on free loopback ports, for tests and benchmarks: the service, and Redis."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from weakside.feeds.client import Feed
from weakside.feeds.playback import play

WEAKSIDE = str(Path(sys.executable).with_name("weakside"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Process:
    """`stop` and `kill` end it, and `start` brings it back with the same port and data."""

    def __init__(self, folder):
        self.folder, self.port, self.process = Path(folder), free_port(), None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def start(self):
        self.launch()
        return self.ready()

    def launch(self):
        outside = {name: value for name, value in os.environ.items() if not name.startswith("WEAKSIDE_")}
        with (self.folder / "output").open("a") as output:
            # Keeping Python's ignored SIGXFSZ lets a limit on file size stand in for a full disk.
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, env=outside | self.env, restore_signals=False
            )

    def ready(self):
        try:
            wait_for(lambda: self.process.poll() is not None or self.answers(), 180)
        except BaseException:
            self.kill()
            raise
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()


class RedisServer(Process):
    def __init__(self, folder, *options):
        super().__init__(folder)
        self.url, self.options, self.env = f"redis://127.0.0.1:{self.port}", options, {}
        self.client = redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))

    def command(self):
        place = "--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.folder)
        shipped = "--appendonly", "yes", "--appendfsync", "always", "--save", ""
        return ["redis-server", *place, *shipped, *self.options]

    def answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()

    def close(self):
        self.client.close()
        self.kill()


class Relay:
    """A port that leads to another, as a load balancer's does. Only new connections follow a new `target`."""

    def __init__(self, target):
        self.target, self.silent = target, False  # silent, it is a cable that was pulled
        self._listener, self._sockets = socket.create_server(("127.0.0.1", 0)), []
        self.port = self._listener.getsockname()[1]
        self.ws_url, self.token = f"ws://127.0.0.1:{self.port}", None
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._sockets += [near, far := socket.create_connection(("127.0.0.1", self.target))]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                sink.sendall(b"" if self.silent else data)
            sink.shutdown(socket.SHUT_RDWR)

    def close(self):
        for each in (self._listener, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


class Server(Process):
    def __init__(self, folder, *options, command="serve", env=None, token=None, tls=None):
        super().__init__(folder)
        self.data_dir, self.options, self.env = self.folder / "data", options, env or {}
        self.name, self.token = command, token
        self.url, self.ws_url = (
            f"{each}{'s' if tls else ''}://127.0.0.1:{self.port}" for each in ("http", "ws")
        )
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(
            base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=tls or False
        )

    def command(self):
        place = "--port", str(self.port), "--data-dir", str(self.data_dir)
        return [WEAKSIDE, self.name, *place, *map(str, self.options)]

    def answers(self):
        with suppress(httpx.ConnectTimeout, httpx.NetworkError, httpx.RemoteProtocolError):
            reply = self.http.get("/healthz", timeout=180)
            return reply.is_success and "waiting" not in reply.text

    def close(self):
        self.http.close()
        self.kill()

    def feed(self, game, game_id=None, end=True, frames=None):
        """Feed a game flat out, or some of its `frames`; what is already stored is skipped."""

        async def stream():
            async with Feed(self.ws_url, game_id or game.id, game.matchup, token=self.token) as feed:
                await play(feed, [game.frames if frames is None else frames], speed=0)
                if end:
                    await feed.end()

        with ThreadPoolExecutor() as elsewhere:  # Playwright keeps an event loop running in this thread
            elsewhere.submit(asyncio.run, stream()).result()

    def game(self, game_id):
        return self.http.get(f"/v1/games/{game_id}").raise_for_status().json()

    def events(self, game_id):
        """Every stored event, as the socket would send it."""
        lines = self.http.get(f"/v1/games/{game_id}/events").raise_for_status().text.splitlines()
        return list(map(json.loads, lines[1:]))
