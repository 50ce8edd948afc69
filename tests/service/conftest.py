import dataclasses

import pytest

from tests.support.wire import undisturbed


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
