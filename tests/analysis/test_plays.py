import polars as pl
import pytest

from tests.support.scripted_events import MATCHUP, entry, possession, shot, span, tick, touch, with_scorer
from weakside.analysis import analyze
from weakside.analysis.possessions import record_of
from weakside.analysis.tables.build import game_tables
from weakside.engine.events import Action, Assignments
from weakside.engine.events.defense import Assignment


def action(kind, start, player="h0", **fields):
    return span(Action, start, kind=kind, player_id=player, x=-20, y=0, **fields)


def held(start, seconds, catch, release=None, player="h0", **fields):
    """A touch, with its distances from the rim. It ends in a shot unless told otherwise."""
    distances = {"catch_distance": catch, "release_distance": catch if release is None else release}
    return touch(start, **{"player_id": player, "duration": seconds, "outcome": "shot"} | distances | fields)


def game(*events, end=20, **fields):
    return [possession(1, 0, end_time=end, end_clock=720 - end, **fields), *events]


FEED = held(4, 5.5, 30, 22, "h1", outcome="pass")
PICK = action("pick", 8, "h1", screener_id="h0", defender_id="a1", coverage="over", screener_coverage="drop")
TYPES = {
    ("pick_handler", "pick"): [action("pick", 12), action("drive", 13), held(10, 5, 28, 5)],
    ("pick_roller", "pick"): [PICK, held(10, 1, 6)],
    ("isolation", "drive"): [action("pick", 10.5), action("drive", 17), held(10, 9, 25, 8)],
    ("post_up", "post_up"): [action("post_up", 10.4), held(10, 4, 12, 6)],
    ("spot_up", None): [held(10, 1, 24)],
    ("spot_up", "drive"): [action("drive", 8, "h1"), held(10, 1, 24)],
    ("handoff", "handoff"): [action("handoff", 10), action("pick", 10.2), held(10, 2, 25, 18)],
    ("off_screen", "off_ball_screen"): [action("off_ball_screen", 9), held(10, 1, 24)],
    ("cut", "cut"): [action("cut", 10), held(10, 0.6, 5)],
    ("putback", None): [held(9.6, 0.1, 20, player="h2"), held(11, 1, 3)],
    ("transition", "transition"): [action("transition", 9, "h1"), held(10, 1, 24)],
    ("other", None): [held(10, 1, 45)],
}


@pytest.mark.parametrize("origin", TYPES)
def test_a_play_has_its_type_and_the_action_that_led_to_it(origin):
    last = TYPES[origin][-1]
    (play,) = record_of(MATCHUP, game(FEED, *TYPES[origin], shot(last.start_time + last.duration))).plays
    assert (play.play_type, play.action, play.player_id, play.points) == (*origin, "h0", 2)


def test_a_play_carries_its_pick_and_the_pick_its_yield():
    tables = game_tables(
        "7", MATCHUP, game(FEED, PICK, held(10, 1, 6, defender_id="a0"), shot(11, p_make=0.6))
    )
    play, pick = tables["plays"].row(0, named=True), tables["actions"].row(0, named=True)
    cast = "action_player_id", "action_defender_id", "screener_id", "defender_id", "screener_coverage"
    assert [play[name] for name in cast] == ["h1", "a1", "h0", "a0", "drop"]
    assert (play["start_time"], play["time"], play["action_id"]) == (6, 11, pick["id"])
    assert (pick["play_id"], pick["points"], pick["luck_free_points"]) == (play["id"], 2, 1.2)


@pytest.mark.parametrize(("defender", "mismatch"), [("a4", "smaller"), ("a0", None)])
def test_a_plays_mismatch_is_with_the_defender_whom_it_names(defender, mismatch):
    drive = action("drive", 11, defender_id="a4", mismatch="smaller")
    (play,) = record_of(MATCHUP, game(FEED, drive, held(10, 3, 25, 5, defender_id=defender), shot(13))).plays
    assert (play.defender_id, play.mismatch) == (defender, mismatch)


def test_a_play_has_no_type_if_its_start_was_not_seen_or_its_game_is_older_than_types():
    for events in ([held(10, 1, 24)], [touch(4), touch(10, outcome="shot")]):
        (play,) = record_of(MATCHUP, game(*events, shot(11))).plays
        assert (play.play_type, play.points) == (None, 2)


def test_the_scorer_says_who_ended_a_play_and_for_how_much():
    events = game(FEED, action("post_up", 10.4), held(10, 4, 12, 6), shot(14, made=False), end=15)
    throws = [entry(706, "free_throw", made=True, value=1, detail=detail) for detail in (None, "last")]
    unseen = [
        entry(600, "shot", "A", "a0", made=True, value=3),
        entry(600, "free_throw", "A", "a0", made=True, value=1, detail="last"),
        entry(600, "free_throw", "A", "a1", made=True, value=1, detail="technical"),
    ]
    plays = record_of(MATCHUP, with_scorer(events, *throws, *unseen)).plays
    assert [(each.player_id, each.ending, each.play_type, each.points) for each in plays] == [
        ("h0", "free_throws", "post_up", 2),
        ("a0", "shot", None, 4),
        ("a1", "free_throws", None, 1),
    ]
    assert [each.luck_free_points for each in plays] == [pytest.approx(1.514), None, pytest.approx(0.757)]


def test_each_defender_is_charged_with_what_came_through_his_man_or_at_the_rim():
    runs = [
        span(
            Assignments, start, pairs=[Assignment("a0", "h0", 6, 4, 0, 1), Assignment("a1", "h1", 6, 4, 1, 0)]
        )
        for start in (0, 6)
    ]
    passer = held(4, 5.5, 30, 22, "h1", outcome="pass", defender_id="a1", epv_start=1.0, points_added=0.3)
    cutter = held(10, 1, 5, 3, defender_id="a0", epv_before=1.1, epv_start=1.3, points_added=-0.1)
    layup = shot(11, distance=3, defender_id="a4", defender_distance=2, epv=1.2, epv_before=1.35)
    rows = game_tables("7", MATCHUP, game(passer, cutter, layup, *runs))["matchups"]
    assert rows.select(
        "defender_id", "player_id", "seconds", "switches", "points", "rim_shots", "epv_conceded"
    ).rows() == [
        ("a0", "h0", 12, 0, 2, 0, 0.25),
        ("a1", "h1", 12, 2, 0, 0, 0.1),
        ("a4", "h0", 0, 0, 0, 1, -0.15),
    ]


def test_the_tables_name_each_attackers_defender_and_the_helper():
    tables = game_tables("7", MATCHUP, game(tick(1, guards=[6, 5, 7, 8, 9], helper=9), tick(1.2)))
    assert tables["positions"]["defender_id"].to_list() == ["a1", "a0", "a2", "a3", "a4", *[None] * 15]
    assert tables["ticks"]["helper_id"].to_list() == ["a4", None]


def test_a_real_games_plays_add_up_to_its_box_score(real_data):
    tables = analyze(min((real_data / "thinned").glob("*.7z")), pbp=real_data / "play_by_play")
    plays, box = tables["plays"], tables["box_score"].drop_nulls("player_id")
    ours = plays.group_by("player_id").agg(
        pl.sum("points"),
        shots=(pl.col("ending") == "shot").sum(),
        lost=(pl.col("ending") == "turnover").sum(),
    )
    ours = box.select("player_id").join(ours, on="player_id", how="left", maintain_order="left").fill_null(0)
    assert ours.rows() == box.select("player_id", "points", "field_goal_attempts", "turnovers").rows()
    assert plays["play_type"].drop_nulls().n_unique() == 11
    assert tables["matchups"]["seconds"].sum() == pytest.approx(len(tables["ticks"]), rel=0.03)  # five pairs
