"""The record of a game: with a log the scorer wins, and every reader finds the same plays."""

import random

import polars as pl
import pytest
from msgspec.structs import replace

from tests.support.scripted_events import MATCHUP, entry, possession, shot, span, tick, touch, with_scorer
from weakside.analysis import analyze
from weakside.analysis.measures.box_score import box_score
from weakside.analysis.play_by_play.corrections import corrections_for, entries_of
from weakside.analysis.possession_rows import possession_rows
from weakside.analysis.possessions import record_of
from weakside.analysis.summary import summarize
from weakside.analysis.tables.build import game_tables
from weakside.engine import Engine, WeaksideError
from weakside.engine.events import Turnover
from weakside.engine.matchup import Player


def played(number, start, end, **fields):
    return possession(number, start, end_time=end, end_clock=720 - end, **fields)


# Tracking gives h1's three to h0, takes a miss for a make, invents a turnover, and skips a whole possession.
TRACKED = [
    played(1, 0, 12, outcome="made", points=2),
    shot(10),
    played(2, 15, 32, team_id="A", outcome="made", points=2),
    shot(30, possession=2, team_id="A", player_id="a0"),
    played(3, 35, 52, outcome="turnover"),
    touch(
        48, possession=3, player_id="h2", outcome="turnover", epv_start=1.0, epv_end=1.1, points_added=-1.0
    ),
    span(Turnover, 50, possession=3, player_id="h2"),
]
LOG = [
    entry(707, "shot", player="h1", made=True, value=3, other_player_id="h0"),
    entry(687, "shot", "A", "a0", made=False, value=2, other_player_id="h4"),
    entry(686, "rebound", player="h3"),
    entry(668, "shot", player="h2", made=False, value=2),
    entry(667, "rebound", "A", "a1"),
    entry(650, "turnover", "A", "a1", detail="bad_pass", other_player_id="h2"),
    entry(640, "foul", "A", "a2", detail="shooting"),
    entry(640, "free_throw", made=True, value=1),
    entry(640, "free_throw", made=False, value=1, detail="last"),
]


def tables(events):
    return game_tables("7", MATCHUP, events)


def test_the_scorer_wins_in_the_tables():
    found = tables(with_scorer(TRACKED, *LOG))
    assert found["shots"].select("possession", "player_id", "value", "made", "made_tracked", "x").rows() == [
        (1, "h1", 3, True, True, None),  # the place that was tracked was another man's
        (2, "a0", 2, False, True, -30),
        (3, "h2", 2, False, None, None),
    ]
    assert found["turnovers"].select("possession", "team_id", "player_id", "kind").rows() == [
        (None, "A", "a1", "bad_pass")
    ]
    assert found["rebounds"].select("possession", "team_id", "player_id", "offensive").rows() == [
        (2, "A", "h3", False),
        (3, "H", "a1", False),
    ]
    assert found["fouls"].select("team_id", "player_id", "kind").rows() == [("H", "a2", "shooting")]
    assert found["possessions"].select("outcome", "points").rows() == [
        ("made", 3),
        ("missed", 0),
        ("missed", 0),
    ]
    assert found["touches"].select("outcome", "points_added").rows() == [("loose_ball", 0.1)]
    box = {row["player_id"]: row for row in found["box_score"].to_dicts()}
    assert [box[id]["points"] for id in ("h0", "h1", "a0")] == [1, 3, 0]
    assert (box["h0"]["assists"], box["h4"]["blocks"], box["h2"]["steals"], box["a2"]["fouls"]) == (
        1,
        1,
        1,
        1,
    )
    assert (box["h2"]["turnovers"], box["a1"]["turnovers"], box["a1"]["defensive_rebounds"]) == (0, 1, 1)


def test_with_no_scorer_the_box_score_is_trackings_and_does_not_guess_the_rest():
    box = tables(TRACKED)["box_score"].filter(player_id="h0")
    assert box.select("points", "assists", "fouls", "outcome_source").row(0) == (2, None, None, "tracking")


def test_a_play_that_the_scorer_has_not_reached_counts_and_is_marked():
    rows = possession_rows(record_of(MATCHUP, with_scorer(TRACKED, *LOG[:3])))
    assert [(row.ending, row.confirmed) for row in rows] == [
        ("h1 makes a three", True),
        ("a0 misses a two", True),
        ("h2 loses the ball", False),
    ]
    assert {row.confirmed for row in possession_rows(record_of(MATCHUP, TRACKED))} == {None}


def test_by_a_timeout_the_scorer_has_caught_up():
    record = record_of(MATCHUP, with_scorer(TRACKED, *LOG[:3], entry(669, "timeout", player=None)))
    assert [line.kind for line in record.lines] == ["shot", "shot", "rebound"]
    assert record.possessions[-1].possession.outcome == "unknown"


def test_only_the_last_piece_of_a_possession_that_was_cut_in_two_has_an_ending():
    events = [played(1, 0, 6, outcome="turnover"), played(2, 9, 14, outcome="cut")]
    found = tables(with_scorer(events, entry(697, "shot", made=True, value=2)))["possessions"]
    assert found.select("outcome", "points", "ending_tracked").rows() == [
        ("unknown", 0, True),
        ("made", 2, False),
    ]


def test_a_log_that_times_its_shots_at_the_release_is_matched_without_a_scorers_lag():
    events = [shot(start, made=False) for start in (10, 30, 50, 70, 90, 110, 112.6)]
    log = [entry(720 - start, "shot", made=False, value=2) for start in (10, 30, 50, 70, 90, 112.6)]
    times = tables(with_scorer(events, *log, entry(500, "timeout")))["shots"]["time"]
    assert times.to_list() == [10, 30, 50, 70, 90, 112.6]


def test_the_latest_log_wins_whatever_came_before_it(synthetic):
    game, draw = synthetic.game, random.Random(1)
    engine, final = Engine(game.matchup), entries_of(game.play_by_play)
    tracked = engine.feed(game.frames) + engine.finish()
    events = []
    for start in range(0, len(tracked), 300):
        sent = [each for each in final[: draw.randrange(len(final))] if draw.random() < 0.9]
        edited = [
            replace(each, made=not each.made) if each.value and draw.random() < 0.2 else each for each in sent
        ]
        events += corrections_for(edited, events) + tracked[start : start + 300]
    events += corrections_for(final, events)
    assert corrections_for(final, events) == []
    live, once = (game_tables("7", game.matchup, each) for each in (events, with_scorer(tracked, *final)))
    assert [name for name in once if not once[name].equals(live[name])] == []


def test_tracking_tells_which_of_two_namesakes_the_log_means():
    twins = replace(
        MATCHUP.home, players=(Player("h1", "Amos Lee"), Player("h9", "Jon Lee"), Player("h0", "Al Bo"))
    )
    log = [
        entry(707, "shot", player=None, made=True, value=2, description="Lee 3' Layup (2 PTS)"),
        entry(650, "turnover", "A", "a0"),
        entry(600, "turnover", player=None, description="Lee Bad Pass Turnover"),
    ]
    lines = record_of(replace(MATCHUP, home=twins), with_scorer(TRACKED[:2], *log)).lines
    assert [line.player_id for line in lines] == [
        "h1",
        "a0",
        None,
    ]  # never h0, whom tracking took for the shooter


def test_another_games_log_is_refused():
    events = [shot(start) for start in range(10, 600, 40)]
    with pytest.raises(WeaksideError, match="another game's"):
        corrections_for([entry(clock, "shot", made=True, value=2) for clock in range(690, 0, -40)], events)


def account(events):
    rows = tables(events)["points_account"]
    return {team: dict(rows.filter(team_id=team)["part", "points"].rows()) for team in "HA"}


def test_the_points_account_adds_up_to_the_scorers_score_or_the_scoreboards():
    for events, scores in [
        (with_scorer(TRACKED, *LOG), [4, 0]),
        (TRACKED, [2, 2]),
        ([*TRACKED, tick(60, score=(9, 2))], [9, 2]),
    ]:
        assert [sum(parts.values()) for parts in account(events).values()] == pytest.approx(scores)
    assert account([*TRACKED, tick(60, score=(9, 2))])["H"]["not_tracked"] == 7


def test_each_part_of_the_account_answers_to_its_own_plays():
    def changes(*more, p_make=0.5):
        usual = [played(1, 0, 20), shot(10, made=False), played(2, 30, 50, team_id="A")]
        before = account(usual)["H"]
        after = account([usual[0], replace(usual[1], p_make=p_make), *more, usual[2]])["H"]
        return {
            part: round(after[part] - before[part], 1)
            for part in after
            if abs(after[part] - before[part]) > 0.1
        }

    assert changes(p_make=0.8) == {"shot_quality": 0.6, "shot_making": -0.6}
    assert changes(shot(15)) == {"second_chances": 1.1, "shot_making": 1.0}
    assert changes(span(Turnover, 15, player_id=None)) == {"second_chances": 1.1, "turnovers": -1.1}


def fouls(*clocks, period=1, player="a0", detail=None):
    return [entry(clock, "foul", "A", player, period, detail=detail) for clock in clocks]


@pytest.mark.parametrize(
    ("court", "log", "team_fouls", "bonus"),
    [
        ("nba", fouls(600, 500, 400), 3, False),
        ("nba", fouls(600, 500, 400, 300), 4, True),
        (
            "nba",
            fouls(600, 500, 400) + fouls(300, detail="offensive") + fouls(200, detail="technical"),
            3,
            False,
        ),
        ("fiba", fouls(590, 500, 400) + fouls(300, detail="offensive"), 4, True),
        ("nba", fouls(110), 1, True),
        ("nba", fouls(600, 500, 400, 300) + fouls(700, period=2), 1, False),
        ("nba", fouls(290, 250, 200, period=5), 3, True),
        ("fiba", fouls(400, 300, 200, period=4) + fouls(250, period=5), 4, True),
    ],
)
def test_the_bonus_follows_each_leagues_rules(court, log, team_fouls, bonus):
    teams = box_score(record_of(replace(MATCHUP, court=court), with_scorer([], *log))).teams
    assert (teams["A"].team_fouls, teams["H"].bonus, teams["A"].bonus) == (team_fouls, bonus, False)


def test_two_fouls_are_trouble_in_the_first_period_and_not_in_the_second():
    def in_trouble(*log):
        return [
            (man.player_id, man.fouls)
            for man in box_score(record_of(MATCHUP, with_scorer([], *log))).teams["A"].foul_trouble
        ]

    assert in_trouble(*fouls(600, 500), *fouls(400, player="a1")) == [("a0", 2)]
    assert in_trouble(*fouls(600, 500), *fouls(400, player="a1", period=2)) == []


def test_garbage_time_stays_out_of_patterns():
    def poor_shots(lead):
        events = []
        for number in range(1, 6):
            late = {"period": 4, "possession": number}
            events += [played(number, 500 + 20 * number, 515 + 20 * number, **late)]
            events += [shot(510 + 20 * number, made=False, epv=0.7, epv_before=1.0, **late)]
        early = [entry(700 - 10 * n, "free_throw", made=True, value=1) for n in range(lead)]
        summary = summarize(MATCHUP, with_scorer(events, *early), None)
        return [finding.count for finding in summary.windows["game"]["H"].offense.costs]

    assert (poor_shots(lead=5), poor_shots(lead=30)) == ([5], [])


def test_a_real_games_box_score_is_its_logs(real_data):
    found = analyze(real_data / "games" / "0041400132.7z", pbp=real_data / "play_by_play")
    teams = found["box_score"].group_by("team_id").agg(pl.sum("points", "turnovers")).sort("team_id")
    assert teams["points", "turnovers"].rows() == [(106, 11), (117, 16)]
    scores = found["points_account"].group_by("team_id").agg(pl.sum("points")).sort("team_id")["points"]
    assert scores.to_list() == pytest.approx([106, 117])
    assert len(found["shots"]) == found["box_score"]["field_goal_attempts"].sum()
    porter = found["players"].filter(pl.col("name").str.contains("Porter"))["player_id"][0]
    assert found["turnovers"].filter(player_id=porter).is_empty()
