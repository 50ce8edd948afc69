"""Learned advice in the live engine, with the shipped nets."""

import json
import shutil
from itertools import groupby, pairwise

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tests.support.engine_runs import editable, of_type, run
from weakside.cli.main import app
from weakside.engine import Engine, WeaksideError
from weakside.engine.events import Shot, Tick
from weakside.engine.matchup import Matchup, Team
from weakside.engine.models.advice import load_advice
from weakside.engine.models.sets import SHIPPED
from weakside.engine.models.value import load_value
from weakside.engine.valuers.advice import evidence
from weakside.engine.warmup import standing_set
from weakside.kernels.value.record import DEFENSES, HABIT, LIKELY, MATES, STATE, STATE_SIZE, Q

ANYONE = Matchup(Team("home"), Team("away"))


@pytest.fixture(scope="module")
def events(synthetic):
    return run(synthetic.game.matchup, synthetic.game.frames)


def last_decision(frames):
    return [tick.decision for tick in of_type(run(ANYONE, frames), Tick) if tick.decision][-1]


@given(st.permutations(range(MATES)), st.integers(0, 99))
def test_reordering_teammates_reorders_the_outputs_and_nothing_else(teammates, seed):
    states = np.random.default_rng(seed).normal(0, 0.5, (8, STATE_SIZE)).astype(np.float32)
    states.view(STATE)["stakes"] = 1
    shuffled = states.copy()
    attackers = shuffled.view(STATE)[:, 0]["attackers"]
    attackers[:, 1:] = attackers[:, 1:][:, teammates]
    value, doubling = load_value(SHIPPED / "value").net, load_advice(SHIPPED / "advice").doubling
    for net, ends in ((value, (Q.stop, HABIT.stop, LIKELY.stop)), (doubling, (DEFENSES, 2 * DEFENSES))):
        scores = net(states)
        order = np.arange(scores.shape[1])
        for end in ends:
            order[end - MATES : end] = order[end - MATES : end][teammates]
        assert np.ptp(scores[:, ends[0] - MATES : ends[0]], axis=1).min() > 1e-4
        np.testing.assert_allclose(net(shuffled), scores[:, order], atol=1e-5)


def test_advice_follows_the_player_and_not_his_place_in_the_lineup():
    frames = standing_set(3)
    frames.records["xy"][:, 1, 3] = -30, -3  # d's man leaves him alone in the corner
    shuffled = editable(frames)
    shuffled.records["xy"][:, :, :5] = frames.records["xy"][:, :, [3, 4, 0, 1, 2]]
    before, after = last_decision(frames), last_decision(shuffled)
    assert after.target_id == dict(zip("deabc", "abcde", strict=True))[before.target_id]
    assert msgspec.structs.astuple(after)[:4] == pytest.approx(msgspec.structs.astuple(before)[:4], abs=2e-3)


def test_decisions_come_at_each_catch_and_then_twice_a_second(events):
    def in_front(tick):
        return tick.handler_id and tick.half_court and (tick.possession, tick.handler_id)

    touches = [list(ticks) for key, ticks in groupby(of_type(events, Tick), in_front) if key]
    gaps = [b - a for touch in touches for a, b in pairwise(tick.time for tick in touch if tick.decision)]
    assert np.mean(gaps) == pytest.approx(0.5, abs=0.04)
    assert max(gaps) < 0.65
    for before, tick in pairwise(of_type(events, Tick)):
        if in_front(tick) and tick.handler_id != before.handler_id:
            assert tick.decision
        if tick.decision:
            assert tick.decision.target_id in {player.id for player in tick.players[:5]} - {tick.handler_id}


def test_the_defense_is_advised_once_a_second_in_the_half_court(events):
    ticks = [tick for tick in of_type(events, Tick) if tick.half_court and tick.handler_id]
    advised = [tick for tick in of_type(events, Tick) if tick.double]
    origin = of_type(events, Tick)[0].time // 1
    assert [(tick.time - origin + 1e-3) // 1 for tick in advised] == sorted(
        {(tick.time - origin + 1e-3) // 1 for tick in ticks}
    )
    for tick in advised:
        assert -2.5 < tick.double.q_stay < 0
        assert (tick.double.q_double is None) == (tick.double.leave_id is None)
        beats_staying = tick.double.q_double is not None and tick.double.q_double - tick.double.q_stay > 0.2
        assert tick.double.advice == ("double" if beats_staying else "stay")


def test_a_shot_is_judged_at_its_release(events):
    shots = of_type(events, Shot)
    assert all(shot.decision for shot in shots)
    expected, q = zip(*((shot.p_make * shot.value, shot.decision.q_shoot) for shot in shots), strict=True)
    assert np.corrcoef(expected, q)[0, 1] > 0.8


def test_the_shot_clock_changes_the_advice():
    early, late = standing_set(3), standing_set(3)
    late.records["shot_clock"] -= 12.5
    early, late = last_decision(early), last_decision(late)
    assert late.q_hold < early.q_hold - 0.1
    assert (early.advice != "shoot", late.advice) == (True, "shoot")


def test_a_shot_from_forty_feet_is_bad_though_nobody_takes_one():
    frames = standing_set(3)
    frames.records["xy"][:, 0, 0] = frames.records["ball"][:, :2] = -2, 0
    decision = last_decision(frames)
    assert decision.advice != "shoot"
    assert decision.q_shoot < 0.6 < decision.q_hold


def test_nothing_is_advised_with_a_player_missing():
    frames = standing_set(3)
    frames.records["xy"][:, 1, 4] = np.nan
    ticks = of_type(run(ANYONE, frames), Tick)
    assert any(tick.eav for tick in ticks)
    assert not any(tick.decision or tick.double for tick in ticks)


def test_the_paper_set_gets_the_same_advice(synthetic, events):
    frames = synthetic.game.frames[:1000]
    ours, theirs = (
        [(tick.decision.q_shoot, tick.decision.q_pass) for tick in of_type(told, Tick) if tick.decision]
        for told in (events, run(synthetic.game.matchup, frames, models="paper"))
    )
    assert len(theirs) > 20
    np.testing.assert_allclose(theirs, ours[: len(theirs)], atol=2e-3)


def test_advice_is_marked_by_its_test(events):
    passed = {test.name: test.passed for test in evidence()}
    ticks = of_type(events, Tick)
    assert set(passed) == {"shot_selection", "shoot_or_pass", "double_team", "defense_value"}
    assert {tick.decision.validated for tick in ticks if tick.decision} == {passed["shoot_or_pass"]}
    assert {tick.double.validated for tick in ticks if tick.double} == {passed["double_team"]}


def advice_command(*arguments):
    return CliRunner().invoke(app, ["advice", *map(str, arguments)], catch_exceptions=False).output


def test_selectivity_is_set_in_a_model_folder_with_its_own_evidence(synthetic, tmp_path):
    shooting, endorsed = [], []
    for selectivity in (0.1, 0.2):
        folder = str(tmp_path / str(selectivity))
        assert f"--models {folder}" in advice_command("--selectivity", selectivity, "--out", folder).replace(
            "\n", ""
        )
        ticks = of_type(run(synthetic.game.matchup, synthetic.game.frames[:3000], models=folder), Tick)
        shooting.append({tick.time for tick in ticks if tick.decision and tick.decision.advice == "shoot"})
        endorsed.append(evidence(folder)[0].rows[0].value)
    assert shooting[1] < shooting[0]
    assert endorsed[1] < endorsed[0]


def test_an_untested_selectivity_and_a_folder_in_use_are_refused(tmp_path):
    with pytest.raises(WeaksideError, match=r"choose one of .*0\.2"):
        advice_command("--selectivity", 0.17)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(WeaksideError, match="already exists"):
        advice_command("--out", tmp_path)


@pytest.mark.parametrize("net", ["pass.onnx", "shot.onnx"])
def test_advice_kept_beside_retrained_odds_has_passed_nothing(tmp_path, net):
    kept, retrained = tmp_path / "kept", tmp_path / "retrained"
    advice_command("--out", kept)
    path = kept / "advice" / "manifest.json"
    path.write_text(path.read_text().replace('"passed": false', '"passed": true'))
    shutil.copytree(kept, retrained)
    shutil.copyfile(SHIPPED / "paper" / net, retrained / "default" / net)
    for folder, passed in ((str(kept), True), (str(retrained), False)):
        ticks = of_type(run(ANYONE, standing_set(3), models=folder), Tick)
        assert {test.passed for test in evidence(folder)} == {passed}
        assert {tick.decision.validated for tick in ticks if tick.decision} == {passed}
        assert {tick.double.validated for tick in ticks if tick.double} == {passed}
    assert "weakside train advice" in evidence(str(retrained))[0].claim


@pytest.mark.parametrize("part", ["advice", "value"])
def test_a_net_of_another_version_is_refused(tmp_path, part):
    advice_command("--out", tmp_path)
    path = tmp_path / part / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"state_version": 0}))
    with pytest.raises(WeaksideError, match="Retrain"):
        Engine(ANYONE, str(tmp_path))
