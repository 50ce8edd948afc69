import msgspec
import pytest

from weakside.analysis.spots import spot_of
from weakside.analysis.summary import summarize
from weakside.engine.events import (
    DoubleTeam,
    Hole,
    Opportunity,
    Possession,
    Shot,
    Tick,
    Touch,
    Turnover,
)
from weakside.engine.events.advice import Decision
from weakside.engine.events.tick import PlayerState
from weakside.engine.matchup import Matchup, Player, Team

US, THEM = "us", "them"
FIVES = {US: ["1", "2", "3", "4", "5"], THEM: ["11", "12", "13", "14", "15"]}
MATCHUP = Matchup(
    Team(US, players=(Player("3", jersey="3"), Player("4", "Ann de la Cruz", "44"), Player("5", "Nene"))),
    Team(THEM, players=(Player("11", "Bo Lee", "0"),)),
)
LEFT_WING, RIGHT_CORNER, RIM, TOP = (-24.0, -18.0), (-43.0, 23.0), (-40.0, 1.0), (-22.0, 0.0)


class Script:
    """Writes a game's events by hand. Places are given in the attack frame."""

    def __init__(self, direction=-1):
        self.events, self.direction = [], direction
        self.number, self.period, self.clock, self.time = 0, 1, 720.0, 0.0

    def possession(self, team=US, outcome="missed", seconds=20.0, fives=FIVES):
        self.number += 1
        self.team, self.start = team, (self.time, self.clock)
        floor = {"offense_ids": fives[team], "defense_ids": fives[THEM if team == US else US]}
        self.add(Possession, "start", **floor)
        self.time += seconds
        self.clock = None if self.clock is None else self.clock - seconds
        return self.add(Possession, end_time=self.time, end_clock=self.clock, outcome=outcome, **floor)

    def quiet(self, count, team=US):
        for _ in range(count):
            self.possession(team)
        return self

    def stamp(self):
        return {
            "time": self.time,
            "period": self.period,
            "game_clock": self.clock,
            "chance": 1,
            "possession": self.number,
            "team_id": self.team,
            "attack_direction": self.direction,
        }

    def add(self, event_type, phase="end", at=None, **fields):
        if at:
            fields |= {"x": -self.direction * at[0], "y": -self.direction * at[1]}
        span = {"id": self.number, "phase": phase, "start_time": self.start[0], "start_clock": self.start[1]}
        self.events.append(event_type(**self.stamp(), **span, **fields))
        return self

    def opportunity(self, player, at, missed=True, cost=None, kind="pass"):
        fields = {"kind": kind, "handler_id": "1", "player_id": player, "peak_eav": 1.4}
        self.add(Opportunity, "start", at, **fields)
        return self.add(Opportunity, at=at, missed=missed, cost=cost, delta=9.0, epv=1.43, **fields)

    def shot(self, player, at, p_make, value=2, made=False, shot_clock=12.0):
        fields = {"p_make": p_make, "value": value, "made": made, "shot_clock": shot_clock}
        fields |= {"epv": p_make * value + 0.1, "epv_before": 1.1}
        return self.add(Shot, at=at, player_id=player, **fields)

    def summary(self, window="game", team=US, proven=()):
        players = [PlayerState(man, side, 0, 0, 0, 0, None, True) for side in FIVES for man in FIVES[side]]
        unknown = dict.fromkeys(["shot_clock", "score", "ball", "handler_id"])
        latest = Tick(**self.stamp(), **unknown, players=players, half_court=True)
        return summarize(MATCHUP, self.events, latest, proven).windows[window][team]


def told(end):
    return [(finding.text, finding.points) for finding in end.costs]


def numbers(plays):
    return [play.possession for play in plays]


@pytest.mark.parametrize("direction", [-1, 1])
def test_an_open_man_who_is_not_found_is_told_in_a_coachs_words(direction):
    game = Script(direction).quiet(1)
    for cost in (0.5, 0.6, 0.3):
        game.possession().opportunity("3", LEFT_WING, cost=cost)
    game.possession().opportunity("3", LEFT_WING, missed=False)

    [finding] = game.summary().offense.costs
    assert (finding.text, finding.points) == ("#3 open on the left wing 4 times, found once", 1.4)
    assert finding.sample == "in 4 of 5 possessions"
    assert [(play.possession, play.time) for play in finding.plays] == [(2, 20), (3, 40), (4, 60), (5, 80)]


def test_a_possession_costs_only_its_dearest_miss_and_a_better_choice_costs_nothing():
    game = Script().quiet(1)
    game.possession().opportunity("3", RIM, cost=0.3).opportunity("3", RIM, cost=0.5)
    game.possession().opportunity("3", RIM, cost=0.0)
    game.possession().opportunity("3", TOP, cost=None)
    assert told(game.summary().offense) == [("#3 open 4 times, never found", 0.5)]
    assert game.summary().offense.costs[0].sample == "in 3 of 4 possessions · 3 at the rim"


def test_faults_with_no_player_or_spot_in_common_are_told_together_where_there_is_room():
    game = Script().quiet(2)
    game.possession().shot("3", TOP, p_make=0.3)
    game.possession().shot("4", LEFT_WING, p_make=0.25)
    assert told(game.summary().offense) == [("We took 2 poor shots", 0.9)]


def test_the_three_dearest_are_told_and_the_rest_left_out():
    game = Script()
    for player in ("3", "4", "4"):
        game.possession(outcome="turnover").add(Turnover, player_id=player)
        game.add(Touch, player_id=player, duration=1, dribbles=0, outcome="turnover", epv_start=0.9)
    for player in ("1", "2"):
        game.possession().shot(player, TOP, p_make=0.3)
        game.possession().opportunity("5", RIGHT_CORNER, cost=0.6, kind="shot")
        game.possession().opportunity("3", RIM, cost=0.2)
    assert told(game.summary().offense) == [
        ("We lost the ball 3 times", 2.7),
        ("Nene passed up 2 of 2 good looks in the right corner", 1.2),
        ("We took 2 poor shots at the top", 0.8),
    ]
    assert game.summary().offense.costs[0].sample == "in 3 of 9 possessions · #44 de la Cruz twice"


def test_a_shot_forced_by_the_clock_is_not_a_poor_choice():
    game = Script()
    for _ in range(4):
        game.possession().shot("3", TOP, p_make=0.2, shot_clock=1.5)
    assert told(game.summary().offense) == []


def test_the_defense_is_charged_for_what_the_other_team_got():
    game = Script()
    for _ in range(2):
        game.possession(THEM).shot("12", RIM, p_make=0.8)
        game.possession(THEM).shot("12", TOP, p_make=0.5).shot("13", RIM, p_make=0.7)
        game.possession(THEM).opportunity("11", RIGHT_CORNER, missed=False)
    game.possession(THEM).opportunity("11", RIGHT_CORNER, cost=0.1)
    assert told(game.summary().defense) == [
        ("Player 13 got 2 second shots", 3.0),
        ("Player 12 got 2 good shots at the rim", 1.34),
        ("#0 Lee left open in the right corner 3 times, found twice", 0.8),
    ]
    assert told(game.summary(team=THEM).defense) == []


def test_tracking_alone_does_not_say_whose_tips_they_were():
    game = Script()
    for _ in range(4):
        game.possession(THEM).shot("12", TOP, p_make=0.4).shot("13", RIM, p_make=0.6)
        game.events[-1].distance = 2.0
    assert [text for text, _ in told(game.summary().defense)] == ["They got 4 second shots"]


def test_one_miss_among_good_choices_is_no_pattern():
    game = Script().quiet(2).possession().opportunity("3", TOP, cost=0.4)
    assert told(game.possession().opportunity("3", TOP, missed=False).summary().offense) == []


def test_too_little_data_says_so():
    game = Script()
    for _ in range(3):
        game.possession().opportunity("3", RIM, cost=0.9)
    assert (game.summary().offense.enough, game.summary().offense.costs) == (False, [])
    assert game.quiet(1).summary().offense.enough


def test_a_game_with_no_play_yet_has_an_empty_summary():
    summary = msgspec.to_builtins(summarize(MATCHUP, [], None))
    assert summary["windows"]["period"][US]["shooting"] == {
        "shots": 0,
        "tracked": 0,
        "expected": 0,
        "scored": 0,
        "enough": False,
        "plays": [],
    }


def test_the_last_five_minutes_run_on_the_game_clock_and_across_periods():
    game = Script().quiet(36)
    game.period, game.clock, game.time = 2, 600.0, game.time + 900
    game.quiet(5)
    assert numbers(game.summary("last_5_minutes").offense.plays) == list(range(27, 42))
    assert numbers(game.summary("period").offense.plays) == list(range(37, 42))
    assert len(game.summary("game").offense.plays) == 41


def test_with_no_clocks_the_last_five_minutes_are_the_feeds():
    game = Script()
    game.period = game.clock = None
    assert numbers(game.quiet(20).summary("last_5_minutes").offense.plays) == list(range(6, 21))


def test_shot_quality_stands_beside_shot_making():
    game = Script()
    game.possession().shot("3", TOP, p_make=0.4, value=3, made=True)
    game.possession().shot("4", RIM, p_make=0.7)
    game.possession(THEM).shot("11", RIM, p_make=0.5, made=True)
    ours, theirs = game.summary().shooting, game.summary(team=THEM).shooting
    assert (ours.shots, ours.expected, ours.scored, numbers(ours.plays)) == (2, 2.6, 3, [1, 2])
    assert (theirs.shots, theirs.expected, theirs.scored) == (1, 1.0, 2)


def test_the_lineup_counts_only_the_possessions_these_five_played_together():
    game = Script()
    game.possession(fives={**FIVES, US: ["1", "2", "3", "4", "6"]}).shot("3", RIM, p_make=0.9)
    game.possession().shot("3", RIM, p_make=0.6)
    game.possession(THEM).shot("11", RIM, p_make=0.4)
    lineup = game.summary().lineup
    assert (numbers(lineup.plays), lineup.offense.expected, lineup.defense.expected) == ([2, 3], 1.2, 0.8)
    assert [man.shooting.shots for man in lineup.players] == [0, 0, 2, 0, 0]


def test_holes_that_last_are_counted_by_spot():
    game = Script(direction=1)
    for at, lifetime, used in [
        (RIGHT_CORNER, 2, True),
        (RIGHT_CORNER, 1, False),
        (RIM, 0.4, False),
        (RIM, 3, False),
    ]:
        game.possession().add(Hole, at=at, lifetime=lifetime, peak_mass=5.0, used=used)
    game.add(Hole, at=RIM, lifetime=2, peak_mass=5.0, used=True)  # twice in one possession is no habit
    [spot] = game.summary().holes
    assert (spot.spot, (spot.x, spot.y), spot.count, spot.used) == ("right corner", RIGHT_CORNER, 2, 1)


def test_only_advice_that_passed_its_test_is_told():
    game = Script()
    for advice, made in [("shoot", True), ("shoot", True), ("shoot", False), ("pass", False), ("hold", True)]:
        game.possession().shot("3", RIM, p_make=0.5, made=made)
        game.events[-1].decision = Decision(1.0, 1.0, 1.0, advice, "4", False)
    game.possession(THEM)
    game.add(DoubleTeam, at=TOP, handler_id="11", open_player_id="12", defender_ids=["1", "2"], advised=False)

    def advice(*proven):
        ours = game.summary(proven=proven)
        return [(line.text, line.sample) for line in ours.offense.advice + ours.defense.advice]

    assert advice() == []
    assert advice("shot_selection") == [
        ("2 of 5 shots were not ones it would take", "they scored 1.00 each, the rest 1.33")
    ]
    assert advice("shoot_or_pass", "double_team") == [
        ("Shot once when a pass was better", "of 5 shots"),
        ("Doubled once when staying home was better", "of 1 double team"),
    ]


@pytest.mark.parametrize("court", ["nba", "fiba"])
@pytest.mark.parametrize(
    ("x", "y", "name"),
    [
        (-40, 2, "rim"),
        (-31, -5, "paint"),
        (-42, -23, "left corner"),
        (-41, 14, "right baseline"),
        (-27, 9, "right elbow"),
        (-24, -19, "left wing"),
        (-16, 3, "top"),
        (5, 0, "backcourt"),
    ],
)
def test_spots_are_named_from_the_attackers_side(court, x, y, name):
    assert spot_of(court, x, y).name == name
