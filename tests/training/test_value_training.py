"""From games to a value net and its advice: the labels, the targets, and the whole run."""

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch

from tests.support.engine_runs import of_type, run
from weakside.engine import WeaksideError
from weakside.engine.events import Pass, Tick
from weakside.engine.models.advice import load_advice
from weakside.engine.models.sets import SHIPPED, load_models
from weakside.engine.models.value import ACTS_WITHIN, load_value
from weakside.engine.tracker import load_forest
from weakside.engine.valuers.advice import evidence
from weakside.feeds.synthetic import synthetic_game
from weakside.kernels.records import TICK
from weakside.kernels.value.record import EPV, FIRST_PASS, HOLD, SHOOT, TEAMMATES, Q
from weakside.training.advice import plays
from weakside.training.advice.train import train as train_advice
from weakside.training.advice.transitions import END
from weakside.training.corpus import Corpus, Stored, save, tracked
from weakside.training.split import split_of
from weakside.training.value.endings import UNKNOWN, ending_at, endings_of
from weakside.training.value.fit import returns
from weakside.training.value.players import player_figures, read_ratings
from weakside.training.value.ticks import Ticks, labelled, labelled_ticks, ticks_of
from weakside.training.value.train import train


def named(game, split, first):
    return replace(game, id=next(str(n) for n in range(first, 1000) if split_of(str(n)) == split))


@pytest.fixture(scope="module")
def game(synthetic):
    return named(synthetic.game, "test", 1)


@pytest.fixture(scope="module")
def corpus(game, tmp_path_factory):
    folder, stored = tmp_path_factory.mktemp("corpus"), []
    for each in (
        game,
        *(named(synthetic_game(seed, seconds=120).game, "train", 100 * seed) for seed in (1, 2)),
    ):
        save(tracked(each, 25, load_forest()), folder / f"{each.id}.tracked")
        stored.append(Stored(each.id, 25, len(each.frames), folder / each.id))
    return Corpus(stored)


@pytest.fixture(scope="module")
def ticks(corpus):
    torch.set_num_threads(1)
    return labelled_ticks(corpus, load_models(), seed=0)


@pytest.fixture(scope="module")
def unseen(ticks):
    return ticks.where(pl.col("split") == "test")


@pytest.fixture(scope="module")
def events(game):
    return run(game.matchup, game.frames)


def test_what_is_trained_on_is_what_is_served(unseen, events):
    served = {tick.time: tick for tick in of_type(events, Tick)}
    value, doubling = load_value(SHIPPED / "value").net, load_advice(SHIPPED / "advice").doubling
    epv = unseen.states.scored(value)[:, EPV]
    np.testing.assert_allclose(epv, [served[time].epv for time in unseen.labels["time"]], atol=3e-3)
    play, _, labels = plays.shooting(unseen)
    q_shoot = [served[time].decision.q_shoot for time in labels["time"]]
    np.testing.assert_allclose(value(play.state)[:, Q][:, SHOOT], q_shoot, atol=3e-3)
    play, _, labels = plays.doubling(unseen)
    q_stay = [served[time].double.q_stay for time in unseen.labels["time"][labels["row"]]]
    np.testing.assert_allclose(doubling(play.state)[:, 0], q_stay, atol=3e-3)
    assert len(q_stay) > 50


def test_a_tick_is_labelled_with_the_points_that_the_log_still_has_for_its_possession(corpus, unseen):
    game = next(corpus.games("test"))
    labels = unseen.labels.filter(pl.col("action") >= 0)
    results = [
        game.links.possessions[number] for number in game.scenes["possession"][labels["reading"]].tolist()
    ]
    pairs = [
        (result.points, points)
        for result, points in zip(results, labels["points"], strict=True)
        if result.outcome in ("made", "missed", "turnover")
    ]
    assert len(pairs) > 500
    assert np.mean([whole == to_come for whole, to_come in pairs]) > 0.97


def test_a_cut_takes_no_label_away_from_the_ticks_before_it(game):
    def points_by_time(frames):
        seen = tracked(replace(game, frames=frames), 25, load_forest())
        endings = endings_of(seen)
        times, rows = seen.scenes["time"][seen.readings["kind"] == TICK], ending_at(seen, endings)
        return {
            time: endings["points"][row]
            for time, row in zip(times, rows.tolist(), strict=True)
            if row > UNKNOWN
        }

    whole = points_by_time(game.frames)
    for end in (3000, 3300, 3600):
        cut = points_by_time(game.frames[:end])
        last = sorted(cut)[-10:]
        assert last[-1] > game.frames.records["time"][end] - 5
        assert [cut[time] for time in last] == [whole[time] for time in last]


def test_a_shots_own_result_is_not_in_its_luck_free_value(corpus, ticks):
    games = [ticks_of(game, load_models()) for game in corpus.games()]
    flipped = replace(games[0], shots=games[0].shots.with_columns(outcome=1 - pl.col("outcome")))
    others = replace(games[1], shots=games[1].shots.with_columns(outcome=1 - pl.col("outcome")))
    odds, blind = (
        each.endings.drop_nulls("p_make") for each in (ticks, labelled([flipped, others, games[2]], 0))
    )
    own, rest = (pl.col("game_id") == game.labels["game_id"][0] for game in games[1:])
    assert odds.filter(own)["p_make"].to_list() == blind.filter(own)["p_make"].to_list()
    assert odds.filter(rest)["p_make"].to_list() != blind.filter(rest)["p_make"].to_list()


def test_an_attack_has_one_decision_for_each_release(unseen, events):
    play, real, labels = plays.shooting(unseen)
    for episode in play.episodes():
        rows = episode[episode != END]
        assert len(set(play.outcome[rows])) == len(set(real[rows])) == 1
        assert (play.action[rows][:-1][np.diff(labels["touch"][rows]) == 0] == HOLD).all()
    assert (play.action == SHOOT).sum() > 10
    served = {tick.time: tick for tick in of_type(events, Tick)}
    passed = labels.filter(pl.col("action") >= FIRST_PASS)
    aimed = []
    for time, handler, action in passed.select("time", "handler", "action").iter_rows():
        thrown = next(each for each in of_type(events, Pass) if each.start_time >= time)
        if thrown.start_time - time < ACTS_WITHIN:  # or else it is a bad pass that only the log has
            aimed.append(served[time].players[TEAMMATES[handler][action - FIRST_PASS]].id == thrown.target_id)
    assert all(aimed) and len(passed) > 20 and len(aimed) > 0.8 * len(passed)


def test_targets_lean_on_later_values_but_not_on_a_ball_in_the_air_or_the_next_attack():
    labels = pl.DataFrame(
        {
            "luck_free": [2.0, 2, 2, 0, 0],
            "step": [1, 1, 0, 1, 0],
            "elapsed": [0.0, 1, 2, 3, 4],
            "action": [0, -1, 1, 0, 0],
        }
    )
    mixed = returns(Ticks(None, labels, None, None), np.array([1.0, 9, 1, 1, 1]), horizon=1 / np.log(2))
    np.testing.assert_allclose(mixed, [1.5, 2, 2, 0.5, 0])


@pytest.mark.parametrize("repeats", [True, False])
def test_points_added_repeats_only_if_players_differ(repeats):
    random = np.random.default_rng(0)
    skill, game = random.normal(0, 1, 60), np.arange(20).repeat(60)
    points = np.tile(skill, 20) * repeats + random.normal(0, 1, len(game))
    ids = [str(number) for number in range(60)]
    rows = pl.DataFrame({"game_id": game, "half": game % 2, "player_id": ids * 20, "points": points})
    figures = player_figures(
        rows.with_columns(touches=20.0, minutes=10.0), dict(zip(ids, skill, strict=True))
    )
    for name in ("odd_against_even", "against_ratings"):
        assert figures[name]["players"] == 60
        assert (
            (figures[name]["a_touch"]["value"] > 0.8)
            if repeats
            else abs(figures[name]["a_touch"]["value"]) < 0.3
        )


def test_a_file_with_no_ratings_is_named(tmp_path):
    (path := tmp_path / "ratings.csv").write_text("player_id,name\n1,Ann\n")
    with pytest.raises(WeaksideError, match=r"ratings\.csv .* raptor_offense"):
        read_ratings(path)


def test_nets_from_too_few_games_are_served_but_no_advice_is_validated(game, corpus, ticks, events, tmp_path):
    shutil.copytree(load_models().folder, tmp_path / "default")
    train(corpus, ticks, tmp_path / "value", 0, print)
    train_advice(corpus, ticks, tmp_path / "advice", 0)
    manifest = load_value(tmp_path / "value").manifest
    assert (manifest.training["games"], manifest.metrics["games"]) == (2, 1)
    assert [test.passed for test in evidence(str(tmp_path))] == [False] * 4
    ours = of_type(run(game.matchup, game.frames[:500], models=str(tmp_path)), Tick)
    assert {tick.decision.validated for tick in ours if tick.decision} == {False}
    assert [tick.epv for tick in ours] != [tick.epv for tick in of_type(events, Tick)[: len(ours)]]


def test_advice_is_not_trained_with_no_game_to_test_it_on(corpus, ticks, tmp_path):
    with pytest.raises(WeaksideError, match="test split"):
        train_advice(corpus, ticks.where(pl.col("split") == "train"), tmp_path / "advice", 0)
