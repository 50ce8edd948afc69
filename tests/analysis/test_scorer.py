"""Joining tracked events to the scorer's log."""

import polars as pl

from weakside.analysis.play_by_play.join import join_log
from weakside.engine.events import FreeThrow, Pass, Possession, Shot
from weakside.feeds.game import PLAY_BY_PLAY


def span(id, clock, possession=1, team="A", period=1):
    when = {"time": 720 - clock, "start_time": 720 - clock, "game_clock": clock, "start_clock": clock}
    play = {"possession": possession, "chance": 1, "team_id": team, "attack_direction": 1}
    return when | play | {"id": id, "phase": "end", "period": period}


def shot(id, clock, player, made, **where):
    return Shot(player_id=player, made=made, value=2, x=0, y=0, shot_clock=None, **span(id, clock, **where))


def possession(number, start, end, team):
    fields = span(number, start, possession=number, team=team)
    return Possession(end_clock=end, outcome="turnover", points=0, offense_ids=[], defense_ids=[], **fields)


def log(*rows):
    names = "game_clock", "kind", "team_id", "player_id", "made", "value", "detail"
    return pl.DataFrame([{"period": 1} | dict(zip(names, row, strict=False)) for row in rows], PLAY_BY_PLAY)


def test_a_miss_and_a_putback_by_one_player_match_in_order():
    # The putback's release fits the miss's entry best, and tracking has both results wrong.
    events = [shot(1, 604.8, "7", True), shot(2, 602.6, "7", False)]
    links = join_log(events, log((600, "shot", "A", "7", False, 2), (599, "shot", "A", "7", True, 2)))
    assert [links.shots[id].made for id in (1, 2)] == [False, True]


def test_a_shot_is_not_matched_across_teams_periods_or_many_seconds():
    events = [shot(1, 602, "7", True, team="B"), shot(2, 602, "7", True, period=2), shot(3, 615, "7", True)]
    links = join_log(events, log((600, "shot", "A", "7", True, 2)))
    assert links.shots == {}
    assert (links.counts.shots_only_tracked, links.counts.shots_only_logged) == (3, 1)


def test_an_entry_added_out_of_turn_is_found_by_its_clock():
    events = [shot(1, 602, "7", True), shot(2, 502, "8", False)]
    links = join_log(events, log((500, "shot", "A", "8", False, 3), (600, "shot", "A", "7", True, 2)))
    assert [links.shots[id].value for id in (1, 2)] == [2, 3]


def test_possessions_get_the_logs_points_with_untracked_free_throws():
    events = [
        possession(1, 620, 602, "A"),
        shot(1, 603, "7", False),
        possession(2, 600, 590.4, "B"),
        FreeThrow(player_id="9", made=True, **span(1, 590.4, possession=2, team="B")),
        possession(3, 590, 581, "A"),
        Pass(passer_id="7", target_id="8", duration=0.4, completed=False, **span(1, 582, possession=3)),
        possession(4, 500, 490, "B"),
    ]
    links = join_log(
        events,
        log(
            (601, "shot", "A", "7", True, 3),
            (601, "free_throw", "A", "7", True, 1, "last"),
            (590, "free_throw", "B", "9", True, 1),
            (590, "free_throw", "B", "9", False, 1, "last"),
            (580, "turnover", "A", "7", None, None, "bad_pass"),
            (540, "shot", "B", "9", True, 2),
        ),
    )
    # The log stops before the fourth, so it has nothing to say about it.
    assert links.possessions == {1: ("made", 4), 2: ("free_throws", 1), 3: ("turnover", 0)}
    assert links.free_throws[1].made is False
    assert list(links.bad_passes) == [1]
    assert links.counts.points_unplaced == 2
