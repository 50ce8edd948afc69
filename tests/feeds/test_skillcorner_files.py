import gzip

import numpy as np
import pytest

from tests.support.game_files import assert_same_frames, lfs_pointer, skillcorner_lines, write_skillcorner
from weakside.engine.errors import WeaksideError
from weakside.feeds import files_of, find_games, read_game
from weakside.feeds.synthetic import synthetic_game


@pytest.fixture
def lines(clip):
    return list(skillcorner_lines(clip))


def record(frame, span=False, **fields):
    clock = 600 - frame / 25
    when = {"startFrame": frame, "startGameClock": clock} if span else {"frame": frame, "gameClock": clock}
    return (
        {"gameId": 114000, "period": 1, "offTeamId": 1, "chanceId": f"chance-{frame // 100}"} | when | fields
    )


def test_a_game_is_read_from_its_folder_or_any_of_its_files(tmp_path, clip, lines):
    folder = tmp_path / "data" / "matches" / "114000"
    tracking = write_skillcorner(folder, clip, lines, {})
    (tmp_path / "data" / "matches.json").write_text('[\n{"id": 114000}\n]')
    assert find_games([tmp_path, *folder.iterdir()]) == [tracking]
    assert set(files_of(tracking)) == set(folder.iterdir())
    for path in (folder, folder / "114000_game_data.json"):
        game = read_game(path)
        assert_same_frames(game.frames, clip.frames)
    assert (game.id, game.matchup.court, game.matchup.home.name) == ("114000", "nba", clip.matchup.home.name)
    assert [player.name for player in game.matchup.away.players] == [
        player.name for player in clip.matchup.away.players
    ]


def test_tracking_alone_is_enough(tmp_path, clip, lines):
    tracking = write_skillcorner(tmp_path, clip, lines)
    (tmp_path / "114000_game_data.json").unlink()
    game = read_game(tracking)
    assert_same_frames(game.frames, clip.frames)
    assert (game.id, game.play_by_play, len(game.matchup.home.players)) == ("114000", None, 5)


def test_dead_time_gaps_errors_and_a_ball_below_the_floor(tmp_path, clip, lines):
    lines[1] |= {"homePlayers": [], "awayPlayers": [], "ball": {}, "shotClock": None}
    lines[2]["ball"] = None
    lines[3]["ball"]["xyz"] = [0, 0, -10]
    lines[4]["ball"]["xyz"][2] = -6.4
    lines[5]["homePlayers"][0] |= {"isDetected": 0, "predError": 4.5}
    lines[5]["homePlayers"][1] |= {"predError": -0.2}
    lines[5]["homePlayers"].reverse()
    del lines[6:56]
    game = read_game(write_skillcorner(tmp_path, clip, lines))
    records = game.frames.records
    assert game.frames.lineups[records["lineup"][1]] == ((), ())
    assert np.isnan(records["shot_clock"][1])
    assert np.isnan(records["ball"][:5, 0]).tolist() == [False, True, True, True, False]
    assert records["error"][5, 0, :3].tolist() == pytest.approx([4.5, 0, 0.9])
    assert np.argwhere(records["extrapolated"]).tolist() == [[5, 0, 0]]
    assert records["time"][5:7].tolist() == [0.2, 2.24]


def test_outcomes_become_the_play_by_play(tmp_path, clip, lines):
    def shot(frame, outcome, **fields):
        return record(frame, span=True, shooterId=11, outcome=outcome, three=False, fouled=False) | fields

    def foul(frame, team, **fields):
        return record(frame, id=f"foul-{frame}", foulerId=10 * team + 2, foulerTeamId=team) | fields

    events = {
        "shots": [shot(200, False, blocked=True), shot(100, True, three=True), shot(300, False, fouled=True)],
        "rebounds": [record(225, teamId=2, rebounderId=None)],
        "fouls": [foul(300, 2, shooting=True), foul(400, 2, isTechnical=True), foul(700, 1)],
        "free_throws": [
            record(frame, shooterId=11, outcome=made, foulId=f"foul-{cause}")
            for frame, made, cause in ((350, True, 300), (325, 0, 300), (425, True, 400))
        ],
        "passes": [
            record(500, span=True, passerId=13, complete=None),
            record(600, span=True, passerId=13, complete=True),
        ],
        "turnovers": [
            record(525, teamId=1, turnedOverId=13),
            record(625, teamId=1, turnedOverId=13, stealerId="21"),
        ],
        "timeouts": [record(800, teamId=None)],
        "dribbles": [{"unread": True}],
    }
    log = read_game(write_skillcorner(tmp_path, clip, lines, events)).play_by_play
    assert log.select("game_clock", "kind", "team_id", "player_id", "made", "value", "detail").rows() == [
        (596, "shot", "1", "11", True, 3, None),
        (592, "shot", "1", "11", False, 2, "blocked"),
        (591, "rebound", "2", None, None, None, "defensive"),
        (588, "foul", "2", "22", None, None, "shooting"),
        (587, "free_throw", "1", "11", False, 1, None),
        (586, "free_throw", "1", "11", True, 1, "last"),
        (584, "foul", "2", "22", None, None, "technical"),
        (583, "free_throw", "1", "11", True, 1, "technical"),
        (579, "turnover", "1", "13", None, None, "bad_pass"),
        (575, "turnover", "1", "13", None, None, "lost_ball"),
        (572, "foul", "1", "12", None, None, "offensive"),
        (572, "turnover", "1", "12", None, None, "offensive_foul"),
        (568, "timeout", None, None, None, None, None),
    ]


def test_the_log_names_who_assisted_blocked_stole_and_was_fouled(tmp_path, clip, lines):
    events = {
        "shots": [
            record(100, span=True, shooterId=11, outcome=True, assisted=True, passerId="12"),
            record(200, span=True, shooterId=11, outcome=True, assisted=False, passerId="12"),
            record(300, span=True, shooterId=11, outcome=False, blocked=True, blockerId=21, passerId="12"),
        ],
        "rebounds": [record(325, teamId=1, rebounderId=13, defensive=0)],
        "turnovers": [record(400, teamId=1, turnedOverId=13, stealerId=22)],
        "fouls": [record(500, foulerId=23, foulerTeamId=2, fouledId=14)],
    }
    log = read_game(write_skillcorner(tmp_path, clip, lines, events)).play_by_play
    assert log["other_player_id"].to_list() == ["12", None, "21", None, "22", "14"]
    assert log["detail"][3] == "offensive"


@pytest.mark.parametrize("court", ["nba", "fiba"])
def test_the_court_is_told_from_the_game(tmp_path, court):
    played = synthetic_game(seconds=10, court=court).game
    game = read_game(write_skillcorner(tmp_path, played, skillcorner_lines(played)))
    assert (game.matchup.court, len(game.notes)) == (court, court == "nba")
    assert_same_frames(game.frames, played.frames)


def test_labelled_actions_take_weaksides_words(tmp_path, clip, lines):
    screen = {"screenerId": 12, "screenerDefId": 22, "location": [-20, 5]}
    pick = {
        "ballhandlerId": 11,
        "ballhandlerDefId": 21,
        "locationType": "stepUp",
        "bhrDefType": "ice",
        "scrDefType": "soft",
    }
    events = {
        "picks": [record(50, **screen, **pick)],
        "off_ball_screens": [
            record(25, **screen, cutterId=13, cutterDefType="trail", screenerDefType="none")
        ],
        "handoffs": [record(60, receiverId=14, setterId=11, receiverDefId=24, setterDefId=21, location=None)],
        "closeouts": [record(75, span=True, ballhandlerId=15, ballhandlerDefId=25, touchWallClock="3000")],
    }
    actions = read_game(write_skillcorner(tmp_path, clip, lines, events)).actions
    assert actions.drop("period", "game_clock", "team_id").rows() == [
        ("off_ball_screen", 1.0, "13", None, "12", "22", -20, 5, None, "trailed", None),
        ("pick", 2.0, "11", "21", "12", "22", -20, 5, "step_up", "ice", "drop"),
        ("handoff", 2.4, "14", "24", "11", "21", None, None, None, None, None),
        ("closeout", 3.0, "15", "25", None, None, None, None, None, None, None),
    ]


def test_aliases_merge_a_players_ids_everywhere(tmp_path, clip, lines):
    player = lines[0]["homePlayers"][0]["playerId"]
    (tmp_path / "player_id_aliases.csv").write_text(
        f"player_id,player_name,canonical_player_id\n{player},A,7777\n"
    )
    events = {"shots": [record(10, span=True, shooterId=player, outcome=True)]}
    game = read_game(write_skillcorner(tmp_path / "matches" / "114000", clip, lines, events))
    assert "7777" in game.frames.lineups[0].home
    assert str(player) not in [entry.id for entry in game.matchup.home.players]
    assert game.play_by_play["player_id"].to_list() == ["7777"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tracking_data.jsonl.gz", lfs_pointer(b"tracking"), "Git LFS pointer"),
        (
            "tracking_data.jsonl.gz",
            gzip.compress(b'{"frameIdx":1,"wallClock":40}\n{"frameIdx":2,"wa'),
            "line 2",
        ),
        (
            "tracking_data.jsonl.gz",
            gzip.compress(b'{"frameIdx":1,"wallClock":40,"ball":{}}\n'),
            "^No tracking in",
        ),
        ("tracking_data.jsonl.gz", None, "114000_tracking_data.jsonl.gz should be beside it"),
        ("game_data.json", b'{"gameId": 114000}', "missing required field `homeTeam`"),
        (
            "dynamic_events.json",
            b'{"shots":[{"gameId":5,"period":1,"outcome":true}]}',
            "events of game 5, not of 114000",
        ),
    ],
    ids=["pointer", "cut short", "empty", "no tracking", "no teams", "another game"],
)
def test_what_is_wrong_is_named(tmp_path, clip, lines, name, content, message):
    write_skillcorner(tmp_path, clip, lines, {})
    path = tmp_path / f"114000_{name}"
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(WeaksideError, match=message):
        read_game(tmp_path / "114000_game_data.json")
