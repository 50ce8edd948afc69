import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.bench_picks import judge_clips
from tests.support.engine_runs import of_type, run
from tests.support.staged_plays import leave_out, stage, valued
from weakside.engine.events import Action, Tick
from weakside.engine.matchup import Player

# b sets a screen at (-18, 0), and a dribbles past it at 2 s.
PICK = {"a": [(1, -14, -8), (3, -14, 8), (4, -16, 14)], "b": [(0, -24, 8), (1.2, -18, 0)]}
OVER = [(1, -17, -8), (2.2, -16, -1), (3, -16, 6), (4, -19, 13)]
UNDER = [(1, -17, -8), (2, -21, -1), (3, -19, 7), (4, -19, 13)]
STUCK = [(1, -17, -8), (2, -19, -2)]
DROP, SHOW = [(0, -27, 7), (1.2, -28, 1)], [(0, -27, 7), (1.8, -18, 3), (2.4, -17, 4), (3.4, -21, 0)]
TRAPS = [(0, -27, 7), (1.8, -16, 5), (3, -14, 11), (4, -15, 17)]
TAKES_OVER = [(0, -27, 7), (1.8, -19, 3), (3, -17, 8), (4, -19, 13)]


def actions_of(scenes, **options):
    return of_type(valued(scenes, **options), Action)


def only(scenes, kind):
    actions = actions_of(scenes)
    assert [action.kind for action in actions] == [kind]
    return actions[0]


def cast_of(action):
    return action.player_id, action.defender_id, action.screener_id, action.screener_defender_id


def test_standing_around_is_no_action():
    assert actions_of(stage()) == []


@pytest.mark.parametrize(
    ("defender", "big", "coverage"),
    [
        (OVER, DROP, ("over", "drop")),
        (UNDER, DROP, ("under", "drop")),
        (OVER, SHOW, ("over", "show")),
        (STUCK, TAKES_OVER, ("switch", "switch")),
        (OVER, TRAPS, ("blitz", "blitz")),
    ],
)
def test_a_pick_has_its_four_players_and_its_coverage(defender, big, coverage):
    pick = only(stage(PICK | {"A": defender, "B": big}), "pick")
    assert cast_of(pick) == ("a", "A", "b", "B")
    assert (pick.coverage, pick.screener_coverage) == coverage
    assert (pick.start_time, pick.start_clock, pick.time) == pytest.approx((102, 598, 104))
    assert (pick.x, pick.y, pick.location) == (-18, 0, "middle")


@pytest.mark.parametrize(
    ("location", "handler", "defender", "screener"),
    [
        ("wing", [(1, -36, 22), (3, -22, 19)], [(1, -36, 19), (3, -24, 17)], (-29, 17)),
        ("step_up", [(1, -15, 17), (3, -31, 21)], [(1, -18, 18), (2, -22, 17), (3, -27, 18)], (-23, 17)),
    ],
)
def test_a_pick_away_from_the_middle(location, handler, defender, screener):
    scenes = stage({"a": handler, "A": defender, "b": [(0, *screener)], "d": [(0, -14, 0)]})
    assert only(scenes, "pick").location == location


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("defender", "iced"), [((-21.5, 14.7), True), ((-26, 15.5), False)])
def test_ice_keeps_a_side_pick_out_of_the_middle(side, defender, iced):
    paths = {
        "a": [(1, -20, 19), (2, -23, 18), (3.5, -36, 20)],
        "A": [(1, defender[0] + 3, defender[1] + 1), (2, *defender), (3.5, -36, 16)],
        "b": [(0, -20, 0), (1.6, -23, 11)],
        "B": [(0, -26, 0), (1.6, -32, 11)],
    }
    paths = {name: [(time, x, side * y) for time, x, y in path] for name, path in paths.items()}
    pick = only(stage(paths | {"c": [(0, -24, -19 * side)]}), "pick")
    assert (pick.coverage == "ice") == iced


@pytest.mark.parametrize(("end", "move"), [((-36, 0), "roll"), ((-17, -9), "pop")])
def test_a_screener_rolls_or_pops(end, move):
    pick = only(stage(PICK | {"A": OVER, "b": [*PICK["b"], (2.4, -18, 0), (4, *end)]}), "pick")
    assert (pick.screener_move, pick.rejected) == (move, False)


def test_a_handler_who_goes_away_from_the_screen_rejects_it():
    away = {"a": [(1, -14, -4), (2, -15, -3), (3, -21, -13)], "b": [(0, -24, 8), (1.2, -18, 1)]}
    assert only(stage(away), "pick").rejected


def test_a_teammate_running_by_is_no_pick():
    assert actions_of(stage(PICK | {"b": [(0, -18, 28), (4, -18, -28)]})) == []


def test_an_action_carries_the_change_in_space_around_it():
    events = valued(stage(PICK | {"A": STUCK, "B": DROP}))
    (pick,), ticks = of_type(events, Action), of_type(events, Tick)
    for change, field in ((pick.space_change, "space"), (pick.holes_change, "space_holes")):
        space = [getattr(tick, field) for tick in ticks]
        assert change == pytest.approx(np.mean(space[11:18]) - np.mean(space[5:11]), abs=0.06)
    assert pick.space_change > 10


def test_a_pick_is_told_at_a_whistle_that_comes_first():
    pick = only(stage(PICK | {"A": OVER}, seconds=2.9), "pick")
    assert (pick.start_time, pick.time) == pytest.approx((102, 102.8))


@pytest.mark.parametrize("step", [0.24, 0.52])
def test_a_slow_feed_has_the_same_pick(step):
    pick = only(stage(PICK | {"A": OVER, "B": DROP}, step=step), "pick")
    assert pick.start_time == pytest.approx(102, abs=0.3)
    assert (cast_of(pick), pick.coverage) == (("a", "A", "b", "B"), "over")


def test_players_who_flicker_out_do_not_change_who_did_what():
    scenes = stage(
        {
            name.translate(str.maketrans("abAB", "deDE")): path
            for name, path in (PICK | {"A": OVER, "B": DROP}).items()
        }
        | {"a": [(0, -44, 23)], "b": [(0, -44, -23)]},
        holders=((0, "d"),),
    )
    leave_out(scenes[9:11], 0, 0)
    leave_out(scenes[10:12], 1, 1)
    assert cast_of(only(scenes, "pick")) == ("d", "D", "e", "E")


def test_a_double_pick_is_two_picks():
    second = {"c": [(0, -24, -8), (1.2, -18, 3.2)], "C": [(0, -29, -6)]}
    picks = actions_of(stage(PICK | second | {"A": OVER, "B": DROP}))
    assert [(pick.kind, pick.screener_id) for pick in picks] == [("pick", "b"), ("pick", "c")]


@given(st.integers(0, 10**6))
def test_missing_players_never_put_an_unknown_in_an_event(seed):
    rng = np.random.default_rng(seed)
    scenes = stage(PICK | {"A": OVER}, holders=((0, "b"), (2, "a")))
    for tick in rng.choice(len(scenes), 8, replace=False):
        side, slot = rng.integers(2), rng.integers(2)
        if (side, slot) != (0, scenes["handler"][tick]):
            leave_out(scenes[tick : tick + 1], side, slot)
        scenes["ball"][rng.integers(len(scenes))] = np.nan
    assert "nan" not in repr(valued(scenes))


def test_a_new_player_in_mid_play_starts_the_watch_again():
    scenes = stage(PICK | {"A": OVER})
    scenes["player"][15:, 0, 0] = 10
    pick = only(scenes, "pick")
    assert (pick.player_id, pick.time) == ("a", 103)


def test_a_pick_at_the_other_basket_is_in_fixed_court_coordinates():
    scenes = stage(PICK | {"A": OVER})
    scenes["direction"] = 1
    assert only(scenes, "pick").x == 18


@pytest.mark.parametrize("tick", [3, 11, 19])
def test_a_restart_changes_nothing(tick):
    scenes = stage(PICK | {"A": OVER, "B": SHOW})
    assert actions_of(scenes, restart_at=tick) == actions_of(scenes) != []


def test_an_action_carries_the_change_in_value_since_a_second_before_it():
    events = valued(stage(PICK | {"A": STUCK, "B": DROP}))
    (pick,), ticks = of_type(events, Action), of_type(events, Tick)
    assert pick.epv_change == pytest.approx(ticks[20].epv - ticks[5].epv)
    assert pick.epv_change != 0
    events = valued(stage(PICK | {"A": STUCK, "B": DROP}, ((0, "a"), (3.1, None))))
    (pick,), ticks = of_type(events, Action), of_type(events, Tick)
    assert pick.epv_change == pytest.approx(ticks[15].epv - ticks[5].epv)  # nothing with the ball in the air


ENTRY = ((0, "a"), (1.1, None), (1.8, "b"))


def test_a_post_up_is_a_catch_near_the_basket_with_a_defender_at_his_back():
    block = {"b": [(0, -36, 9)]}
    assert cast_of(only(stage(block, ENTRY), "post_up")) == ("b", "B", None, None)
    assert actions_of(stage(block | {"B": [(0, -41, 1)]}, ENTRY)) == []
    assert actions_of(stage(block, ((0, None), (1.8, "b")))) == []  # a rebound


@pytest.mark.parametrize(
    ("attacker", "defender", "mismatch"),
    [
        ({"height": 83}, {"height": 75}, "bigger"),
        ({"position": "C"}, {"position": "G"}, "bigger"),
        ({"height": 83, "position": "C"}, {"height": 81, "position": "PF"}, None),
        ({"height": 75}, {"height": 83}, None),  # no edge in the post
        ({"height": 83}, {}, None),
    ],
)
def test_a_post_up_on_a_smaller_man_is_a_mismatch(attacker, defender, mismatch):
    roster = Player("b", **attacker), Player("B", **defender)
    (post_up,) = actions_of(stage({"b": [(0, -36, 9)]}, ENTRY), roster=roster)
    assert post_up.mismatch == mismatch


def test_a_drive_at_a_big_man_is_a_mismatch():
    roster = Player("a", height=74), Player("A", height=84)
    (drive,) = actions_of(stage({"a": [(0.6, -16, 0), (2.4, -38, 1)]}), roster=roster)
    assert drive.mismatch == "smaller"


def test_a_cut_gets_to_the_rim_before_the_ball():
    backdoor = {"b": [(0.2, -24, 19), (2, -39, 2)], "B": [(0.6, -26, 17), (2.6, -36, 8)]}
    assert only(stage(backdoor, ENTRY), "cut").player_id == "b"
    assert actions_of(stage({"b": [(0, -39, 2)], "B": [(0, -33, 8)]}, ENTRY)) == []


def test_a_fast_break_is_quick_and_early():
    push = stage({"a": [(0, 25, 0), (2, -14, 0)]}, seconds=4)
    push["shot_clock"] += 3
    assert only(push, "transition").player_id == "a"
    push["shot_clock"] -= 8
    assert actions_of(push) == []
    walk = stage({"a": [(0, 10, 0), (3, -14, 0)]}, seconds=4)
    walk["shot_clock"] += 3
    assert actions_of(walk) == []


def test_a_drive_reaches_the_paint_with_the_ball():
    to_rim = {"a": [(0.6, -16, 0), (2.4, -38, 1)]}
    drive = only(stage(to_rim), "drive")
    assert cast_of(drive) == ("a", "A", None, None)
    assert drive.start_time == pytest.approx(100.7, abs=0.15)
    assert actions_of(stage(to_rim, holders=((0, "a"), (1.1, None), (1.8, "b")))) == []


def test_a_closeout_is_a_run_at_a_man_who_catches_in_space():
    swing = ((0, "a"), (1.3, None), (2, "c"))
    closeout = only(stage({"C": [(1.8, -32, -8), (2.8, -26, -17)]}, swing), "closeout")
    assert (cast_of(closeout), closeout.start_time) == (("c", "C", None, None), 102)
    assert closeout.space_change < 0
    assert actions_of(stage({"C": [(0, -32, -8)]}, swing)) == []
    assert actions_of(stage({}, swing)) == []


def test_a_handoff():
    weave = {
        "a": [(0, -18, -12), (4, -18, 20)],
        "b": [(0, -15, 24), (4, -15, -16)],
        "B": [(0, -26, 22), (4, -26, -16)],
    }
    handoff = only(stage(weave, ((0, "a"), (2, "b"))), "handoff")
    assert (handoff.player_id, handoff.screener_id, handoff.start_time) == ("b", "a", 102)
    waits = weave | {"b": [(0, -15, 4)], "B": [(0, -26, 4)]}
    assert "handoff" not in [action.kind for action in actions_of(stage(waits, ((0, "a"), (2, "b"))))]


@pytest.mark.parametrize(("defender_y", "coverage"), [(19, "trailed"), (14, "whipped")])
def test_an_off_ball_screen(defender_y, coverage):
    pindown = {
        "d": [(1, -44, 20), (3, -22, 20)],
        "D": [(1, -44, defender_y), (1.3, -44, defender_y), (3.3, -24, defender_y)],
        "b": [(0, -33, 16.5)],
        "B": [(0, -35, 9)],
    }
    screen = only(stage(pindown), "off_ball_screen")
    assert (cast_of(screen), screen.coverage) == (("d", "D", "b", "B"), coverage)


def test_a_loose_screen_counts_if_it_gets_its_man_the_ball():
    flare = {"d": [(1, -44, 22), (3, -22, 22)], "b": [(0, -33, 14)], "B": [(0, -35, 7)]}
    assert actions_of(stage(flare)) == []
    assert only(stage(flare, ((0, "a"), (2.5, None), (3.2, "d"))), "off_ball_screen").player_id == "d"


def test_an_isolation_needs_the_floor_cleared():
    attack = {"a": [(3, -17, 0), (4.2, -25, 0)]}
    assert only(stage(attack, seconds=6), "isolation").player_id == "a"
    assert actions_of(stage(attack | {"b": [(0, -16, 10)]}, seconds=6)) == []


def test_the_picks_of_a_synthetic_game_are_found(synthetic):
    found = [
        action
        for action in of_type(run(synthetic.game.matchup, synthetic.game.frames), Action)
        if action.kind == "pick"
    ]
    hits = [
        any(
            (pick.player_id, pick.screener_id) == (true.player_id, true.partner_id)
            and abs(pick.start_time - true.start_time) < 2
            for pick in found
        )
        for true in synthetic.truth.picks
    ]
    assert len(hits) >= 5
    assert np.mean(hits) >= 0.8


def test_labelled_picks_are_found(real_data):
    judged = judge_clips(real_data / "picks").filter("sound")
    assert len(judged) > 150
    assert judged["found"].mean() >= 0.85
    assert judged.filter("found")["pair"].mean() >= 0.88
    assert judged.filter(tuning=False)["found"].mean() >= 0.8  # 78 clips: each is worth more than a point
