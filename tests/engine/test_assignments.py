import math

import pytest

from tests.engine.test_actions import DROP, OVER, PICK, STUCK, TAKES_OVER
from tests.support.engine_runs import of_type, run
from tests.support.staged_plays import leave_out, stage, valued
from weakside.engine.events import Action, Assignments, Attempt, Shot, Tick, Touch, Turnover

# Three attackers trade places again and again, along lines that keep them apart.
MOTION = {
    "b": [(1.5, -22, 19), (4, -22, -19), (6.5, -22, 19), (9, -22, -19)],
    "c": [(1.5, -32, -19), (4, -32, 19), (6.5, -32, -19), (9, -32, 19)],
    "d": [(1.5, -44, 23), (4, -44, -18), (6.5, -44, 23), (9, -44, -18)],
    "a": [(0, -10, 0)],
}
TWO_THREE = {"A": (-22, 7), "B": (-22, -7), "C": (-37, 13), "D": (-37, 0), "E": (-37, -13)}


def told(scenes, **options):
    (assignments,) = of_type(valued(scenes, **options), Assignments)
    return assignments


def pairs(scenes):
    return {pair.defender_id + pair.player_id: pair for pair in told(scenes).pairs}


def guards(tick):
    return "".join(tick.players[guard].id for guard in tick.guards)


@pytest.mark.parametrize("step", [0.2, 0.52])
def test_defenders_who_get_through_a_pick_keep_their_men(step):
    scenes = stage(PICK | {"A": OVER, "B": DROP}, step=step)
    assert {guards(tick) for tick in of_type(valued(scenes), Tick)} == {"ABCDE"}
    found = pairs(scenes)
    assert list(found) == ["Aa", "Bb", "Cc", "Dd", "Ee"]
    assert all(pair.seconds == pytest.approx(5, abs=0.15) and not pair.switches for pair in found.values())


def test_a_switch_moves_the_seconds_to_the_new_pairs():
    found = pairs(stage(PICK | {"A": STUCK, "B": TAKES_OVER}))
    assert {name: pair.switches for name, pair in found.items() if pair.switches} == {"Ba": 1, "Ab": 1}
    assert 2 <= found["Aa"].seconds <= 3.2
    assert found["Aa"].seconds + found["Ba"].seconds == pytest.approx(5)


def test_time_in_the_backcourt_is_told_apart():
    scenes = stage()
    scenes["half_court"][:10] = False
    pair = pairs(scenes)["Aa"]
    assert (pair.seconds, pair.half_court_seconds) == (5, 3)


def test_nobody_is_assigned_while_a_player_is_missing():
    scenes = stage()
    leave_out(scenes[10:15], 1, 1)
    assert [guards(tick) for tick in of_type(valued(scenes), Tick)[9:16]] == ["ABCDE", *[""] * 5, "ABCDE"]
    assert pairs(scenes)["Bb"].seconds == pytest.approx(4)


def test_a_defender_who_leaves_his_man_for_a_driver_helps():
    scenes = stage({"a": [(0.6, -16, 0), (2.4, -37, 1)], "D": [(0.6, -43, 16), (2.2, -40, 4)]}, seconds=3.2)
    events = valued(scenes)
    ticks, (drive,) = of_type(events, Tick), of_type(events, Action)
    assert (ticks[0].helper, ticks[-1].players[ticks[-1].helper].id, drive.helper_id) == (None, "D", "D")
    assert {name: pair.helps for name, pair in pairs(scenes).items() if pair.helps} == {"Dd": 1}


def test_a_zone_lets_cutters_go_and_a_man_defense_follows_them():
    zone = {name: [(0, *spot)] for name, spot in TWO_THREE.items()}
    assert told(stage(MOTION | zone, seconds=10)).defense == "zone"
    assert told(stage(MOTION, seconds=10)).defense == "man"
    assert told(stage(zone, seconds=10)).defense is None  # nobody moved, so nobody can say


@pytest.mark.parametrize("tick", [3, 14, 22])
def test_a_restart_changes_nothing(tick):
    scenes = stage(PICK | {"A": STUCK, "B": TAKES_OVER})
    assert told(scenes, restart_at=tick) == told(scenes)


@pytest.fixture(scope="module")
def events(synthetic):
    return run(synthetic.game.matchup, synthetic.game.frames)


def test_a_shot_names_the_nearest_defender(events):
    ticks, shots = of_type(events, Tick), of_type(events, Shot)
    assert len(shots) > 5
    for shot in shots:
        tick = min(ticks, key=lambda tick: abs(tick.time - shot.start_time))
        gaps = {each.id: math.hypot(each.x - shot.x, each.y - shot.y) for each in tick.players[5:]}
        assert gaps[shot.defender_id] == pytest.approx(shot.defender_distance, abs=2)
        assert min(gaps.values()) > shot.defender_distance - 2
        assert shot.distance == pytest.approx(
            math.hypot(shot.x - 41.75 * shot.attack_direction, shot.y), abs=0.1
        )


def test_a_touch_has_its_defender_and_the_value_before_the_pass_to_it(events):
    touches = of_type(events, Touch)
    defenders = {
        (each.possession, pair.player_id, pair.defender_id)
        for each in of_type(events, Assignments)
        for pair in each.pairs
    }
    assert all((each.possession, each.player_id, each.defender_id) in defenders for each in touches)
    assert [each.epv_before is not None for each in touches[1:]] == [
        each.outcome == "pass" for each in touches[:-1]
    ]


def test_each_shot_and_turnover_is_told_as_a_play_within_its_possession(events):
    plays = of_type(events, Attempt)
    endings = [
        (each.possession, each.start_time, each.player_id) for each in of_type(events, Shot | Turnover)
    ]
    assert set(endings) <= {(each.possession, each.start_time, each.player_id) for each in plays}
    assert len({each.play_type for each in plays}) >= 4
    kinds = {each.id: each.kind for each in of_type(events, Action)}
    assert {kinds[each.action_id] for each in plays if each.play_type == "pick_handler"} == {"pick"}
