import random
from collections import Counter

from weakside.analysis.plays import Play
from weakside.analysis.possessions import PossessionRecord, Record
from weakside.analysis.summary.build import summary_of
from weakside.analysis.summary.habits import Habits, habits_of
from weakside.engine.events import Action, Possession
from weakside.engine.matchup import Matchup, Player, Team

MATCHUP = Matchup(
    Team("us", players=(Player("lee", "Bo Lee", "0"), Player("a", "Al Green", "1"))),
    Team(
        "them",
        players=(
            Player("wade", "Dwyane Wade", "3"),
            Player("big", "Hassan Whiteside", "21"),
            Player("bosh", "Chris Bosh", "1"),
            Player("green", "Gerald Green", "14"),
        ),
    ),
)
PICK = {"play_type": "pick_handler", "player_id": "wade", "action": "pick", "action_player_id": "wade"}


class Night:
    """A possession for each play, of the team "them"."""

    def __init__(self):
        self.records = []

    def plays(self, points, worth=None, garbage_time=False, **fields):
        for each in points:
            number = len(self.records) + 1
            place = {"possession": number, "period": 1, "team_id": "them", "game_clock": 700.0 - number}
            place |= {"id": number, "time": 10.0 * number, "chance": 1}
            span = place | {"phase": "end", "start_time": 10.0 * number - 2, "start_clock": 701.0 - number}
            span["attack_direction"] = -1
            record = PossessionRecord(Possession(**span, offense_ids=[], defense_ids=[]), 1, garbage_time)
            result = {"points": each, "luck_free_points": worth or each, "outcome_source": "tracking"}
            record.plays.append(Play(**place, **result, **{"ending": "shot", "player_id": None} | fields))
            if fields.get("action") == "pick":
                covered = {name: fields.get(name) for name in ("coverage", "screener_coverage")}
                record.actions.append(Action(**span, kind="pick", player_id="wade", x=0, y=0, **covered))
            self.records.append(record)
        return self

    def lines(self, team="us", **habits):
        record = Record(MATCHUP, self.records, [], [], [], None, [])
        ends = summary_of(record, None, (), habits).windows["game"][team]
        return (ends.defense if team == "us" else ends.offense).actions

    def told(self, team="us", **habits):
        return [(line.text, line.sample) for line in self.lines(team, **habits)]


def test_the_pick_that_hurts_is_named_with_its_pair_and_coverage():
    night = Night().plays([0, 2, 0], 0.8, **PICK, screener_id="bosh", screener_coverage="show")
    night.plays([2, 2, 0, 3, 0, 2, 1, 2, 0], 1.2, **PICK, screener_id="big", screener_coverage="drop")
    night.plays([2, 0, 2], 1.1, play_type="cut")
    assert night.told() == [
        ("Wade–Whiteside picks against our drop", "9 plays, 1.3 a play · 1.2 without the luck")
    ]
    assert night.told("them")[0][0] == "Wade–Whiteside picks against their drop"
    [line] = night.lines()
    assert (line.kind, line.count, line.points) == ("action", 9, 12)
    assert [(play.possession, play.time) for play in line.plays] == [(n, 10 * n) for n in range(4, 13)]


def test_what_many_share_is_told_whole_and_a_namesake_gets_his_number():
    night = Night()
    for man in ("wade", "big", "bosh", "green"):
        night.plays([2, 2], play_type="transition", player_id=man)
    assert night.told()[0][0] == "Fast breaks"
    assert (
        Night().plays([3, 3, 0], play_type="spot_up", player_id="green").told()[0][0]
        == "#14 Green spotting up"
    )


def test_bad_shots_that_fell_good_ones_that_did_not_and_garbage_time_are_not_told():
    assert Night().plays([2, 3, 2, 2], 0.7, play_type="spot_up").told() == []
    assert Night().plays([0, 0, 2, 0], 1.5, play_type="cut").told() == []
    assert Night().plays([2, 2], play_type="cut").told() == []
    assert Night().plays([2, 2, 2, 2], garbage_time=True, play_type="cut").told() == []


def test_the_matchup_is_the_one_that_they_choose_to_go_at():
    night = Night().plays([0] * 6, **PICK, defender_id="a", coverage="over")
    night.plays([0, 2], 0.9, play_type="post_up", player_id="bosh", defender_id="lee", mismatch="bigger")
    assert night.told() == []
    night.plays([0], 0.9, play_type="isolation", player_id="bosh", defender_id="lee")
    assert night.told() == [
        ("Bosh is going at #0 Lee, to little effect", "3 plays, 0.7 a play · 2 in a mismatch")
    ]
    night.plays([0], **PICK, defender_id="lee", coverage="switch")
    assert night.told("them") == [
        ("We are going at #0 Lee, to little effect", "4 plays, 0.5 a play · 3 by Bosh · 2 in a mismatch")
    ]


def test_a_matchup_that_scores_and_the_handlers_defenders_part_are_told():
    night = Night().plays([2, 2, 0], play_type="isolation", player_id="wade", defender_id="lee", worth=0.8)
    night.plays([3, 3, 0], 1.2, **PICK, coverage="under")
    assert [text for text, _ in night.told()] == ["Wade picks when we go under", "Wade is going at #0 Lee"]


def test_a_change_from_the_opponents_stored_games_is_told_at_the_end_that_meets_it():
    usual = Night().plays([0] * 5, play_type="post_up").plays([0] * 45, play_type="spot_up")
    usual.plays([0] * 45, **PICK, screener_coverage="drop").plays([0] * 5, **PICK, screener_coverage="switch")
    habits = {team: habits_of(usual.records, team) for team in ("us", "them")}
    habits["us"] = Habits(1, picks=Counter(all=50, drop=25, show=20, switch=5))
    habits = {team: each + each for team, each in habits.items()}

    night = Night().plays([0] * 9, play_type="post_up").plays([0] * 9, play_type="spot_up")
    night.plays([0] * 9, **PICK, screener_coverage="switch").plays([0] * 3, **PICK, screener_coverage="drop")
    assert night.told() == []
    assert night.told(**habits) == [
        ("They post up more than usual", "9 of 30 plays, 30% · 5% in 2 stored games")
    ]
    assert night.told("them", **habits) == [
        ("They switch more picks than usual", "9 of 12 picks, 75% · 10% in 2 stored games")
    ]


def test_luck_alone_is_seldom_told_as_a_change():
    draw, usual = random.Random(0), Counter(spot_up=240, cut=80, post_up=80, transition=120, isolation=60)
    habits, told = Habits(8, usual + Counter(all=usual.total())), 0
    for _ in range(200):
        night = Night()
        for kind in draw.choices(list(usual), list(usual.values()), k=25):
            night.plays([0], play_type=kind)
        told += len(night.lines(them=habits))
    assert told <= 10
