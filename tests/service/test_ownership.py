"""A game belongs to its feed for as long as that is there."""

import time
from contextlib import closing

import pytest

from tests.support.servers import Relay
from tests.support.wire import feeding, frame, new_id
from weakside.service.game_log.base import LEASE_SECONDS


@pytest.mark.parametrize(("owner", "other"), [("sqlite", "sqlite"), ("redis", "other")])
def test_a_silent_feed_keeps_its_game(running, owner, other):
    owner, other, game_id = running(owner), running(other), new_id()
    with feeding(owner, game_id) as first:
        first.store([frame(1.0)])
        with feeding(other, game_id) as second:  # waits out a whole lease
            assert second.ready["code"] == "game_busy"
        assert other.http.delete(f"/v1/games/{game_id}").status_code == 409
        assert other.game(game_id)["feed"] == "stopped"
        assert first.store([frame(900.0)]) == []
    with feeding(other, game_id) as second:
        assert second.ready == {"type": "ready", "last_time": 900.0}


def test_a_feed_whose_machine_dies_with_the_socket_open_loses_its_game(server):
    with closing(Relay(server.port)) as cable, feeding(cable, game_id := new_id()) as first:
        first.store([frame(1.0)])
        time.sleep(LEASE_SECONDS / 2)
        cable.silent = True
        with feeding(server, game_id) as second:  # or it would get game_busy
            assert second.store([frame(2.0)]) == []
            cable.silent = False
            assert first.ask(frame(50.0))["code"] == "fenced"
    assert server.game(game_id)["time"] == 2.0
