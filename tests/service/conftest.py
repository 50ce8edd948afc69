import asyncio
import dataclasses
import shutil
from contextlib import ExitStack, closing

import pytest

from tests.support.logs import Blocking
from tests.support.servers import RedisServer, Server
from tests.support.wire import undisturbed
from weakside.service.game_log import open_log
from weakside.service.settings import Settings


@pytest.fixture(scope="session")
def game(synthetic):
    """A minute of play: a few possessions."""
    return dataclasses.replace(synthetic.game, frames=synthetic.game.frames[:1500])


@pytest.fixture(scope="session")
def expected(game):
    return undisturbed(game.matchup, game.frames)


@pytest.fixture(scope="session")
def finished(server, game):
    """The id of that game in the shared service."""
    server.feed(game, "finished")
    return "finished"


@pytest.fixture(scope="session")
def processes(tmp_path_factory):
    """One service on SQLite and two replicas on Redis, shared because each takes seconds to start."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(tmp_path_factory.mktemp("redis")))
        options = {"sqlite": (), "redis": ("--redis-url", redis.url), "other": ("--redis-url", redis.url)}
        servers = {name: Server(tmp_path_factory.mktemp(name), *each) for name, each in options.items()}
        for server in servers.values():
            server.launch()
            stack.callback(server.close)
        yield {"store": redis, **servers}


@pytest.fixture
def running(processes):
    def revive(name):
        if processes[name].process.poll() is not None:
            processes[name].launch()
        return processes[name].ready()

    yield revive
    assert not any("Traceback" in each.output for each in processes.values())


@pytest.fixture(params=["sqlite", "redis"])
def settings(request, tmp_path):
    url = request.getfixturevalue("redis_server").url if request.param == "redis" else None
    return Settings(data_dir=tmp_path, redis_url=url)


@pytest.fixture
def log(settings):
    with asyncio.Runner() as runner, closing(Blocking(runner, runner.run(open_log(settings)))) as opened:
        yield opened
