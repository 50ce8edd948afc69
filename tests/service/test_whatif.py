from dataclasses import replace

import msgspec
import pytest

from tests.support.servers import Server
from weakside.feeds.synthetic import synthetic_game

MARKUP = "<img src=x onerror=alert(1)>"
FEWER_MIDRANGE = {"shots": [{"region": "midrange", "scale": 0.1}]}


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    game = synthetic_game(seconds=800, rate=12.5).game
    home = game.matchup.home
    players = (msgspec.structs.replace(home.players[0], name=MARKUP), *home.players[1:])
    matchup = msgspec.structs.replace(game.matchup, home=msgspec.structs.replace(home, players=players))
    with Server(tmp_path_factory.mktemp("service")) as server:
        server.feed(replace(game, matchup=matchup), "first")
        server.http.get("/v1/whatif", timeout=120)  # the worker starts, and loads its kernels
        yield server


def ask(server, **question):
    return server.http.post("/v1/whatif", json={"team": "HAR"} | question, timeout=120)


def test_an_answer_has_before_after_and_seasons(stocked):
    answer = ask(stocked, policy=FEWER_MIDRANGE, seasons=50).json()
    assert answer["after"]["turnovers_per_100"] > answer["before"]["turnovers_per_100"]
    assert sum(answer["seasons"]["after"]["counts"]) == 50
    assert "owe more to the priors" in answer["notes"][-1]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"team": "Foxs"}, "the nearest is 'Summit Foxes'"),
        ({"policy": {"out": [{"player": "Sandovall"}]}}, "the nearest is 'Bram Sandoval'"),
        ({"policy": {"shots": [{"region": "rimm", "scale": 1}]}}, "the nearest is 'rim'"),
        ({"seasons": 10**9}, "seasons"),
    ],
)
def test_a_bad_question_is_refused_by_name(stocked, question, message):
    refusal = ask(stocked, **question)
    assert refusal.status_code == 422
    assert message in refusal.text


def test_the_model_follows_the_stored_games_live_ones_too(stocked):
    alone = ask(stocked).json()
    stocked.feed(synthetic_game(seed=1, seconds=200, rate=12.5).game, "second", end=False)
    both = ask(stocked).json()
    assert (alone["games"], both["games"]) == (1, 2)
    stocked.http.delete("/v1/games/second").raise_for_status()
    assert ask(stocked).json() == alone
