from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from tests.support.engine_runs import of_type, run
from weakside.engine.events import Hole, Opportunity, Tick
from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.play_by_play.read import parse_play_by_play
from weakside.feeds.play_by_play.roster import with_roster
from weakside.feeds.synthetic import synthetic_game, synthetic_plays
from weakside.kernels.court import COURTS


@pytest.fixture(scope="module", params=["nba", "fiba"])
def whole(request):
    return synthetic_game(seed=3, court=request.param)


def position(game, index, player_id):
    record = game.frames.records[index]
    home, away = game.frames.lineups[record["lineup"]]
    return record["xy"][:, :5].reshape(10, 2)[(home + away).index(player_id)]


def test_play_by_play_generation_gives_the_same_frames_as_the_whole(synthetic):
    matchup, plays = synthetic_plays(seed=0)
    first = np.concatenate([next(plays).records for _ in range(3)])
    assert matchup == synthetic.game.matchup
    assert matchup.synthetic
    for name in first.dtype.names:
        np.testing.assert_array_equal(first[name], synthetic.game.frames.records[name][: len(first)])


def test_another_seed_is_another_game(synthetic):
    assert synthetic_game(seed=1, seconds=300).truth.shots != synthetic.truth.shots


@pytest.mark.parametrize("rate", [2, 20, 30, 60])
def test_the_rate_changes_the_frames_but_not_the_play(synthetic, rate):
    other = synthetic_game(seconds=300, rate=rate)
    records = other.game.frames.records
    assert other.truth.shots == synthetic.truth.shots
    np.testing.assert_allclose(records["time"], np.arange(300 * rate) / rate, atol=1e-3)
    np.testing.assert_allclose(
        records["ball"][::rate], synthetic.game.frames.records["ball"][::25], atol=1e-4
    )


def test_score_log_and_truth_agree(whole):
    log, final = whole.game.play_by_play, whole.game.frames.records["score"][-1]
    assert log.schema == PLAY_BY_PLAY
    for team_id, score in zip("12", final, strict=True):
        assert log.filter(pl.col("made"), team_id=team_id)["value"].sum() == score
        assert sum(each.points for each in whole.truth.possessions if each.team_id == team_id) == score
    assert final[0] != final[1]
    assert {"rebound", "turnover", "foul", "free_throw", "substitution"} < set(log["kind"])


def test_the_log_is_as_whole_as_a_scorers(whole):
    log, matchup = whole.game.play_by_play, whole.game.matchup
    team_of = {player.id: team.id for team in (matchup.home, matchup.away) for player in team.players}
    rows = log.to_dicts()
    for row, after in pairwise(rows):
        if row["made"] is False:
            assert after["kind"] == "rebound"
            own = "offensive" if after["team_id"] == row["team_id"] else "defensive"
            assert after["detail"] == (own if after["player_id"] else "dead_ball")
        if row["kind"] == "foul" or row["detail"] in ("bad_pass", "lost_ball"):
            assert team_of[row["other_player_id"]] != row["team_id"]
    makes = log.filter("made", kind="shot")
    assists = makes.drop_nulls("other_player_id")
    assert 0.3 < len(assists) / len(makes) < 0.8
    assert assists["other_player_id"].replace(team_of).to_list() == assists["team_id"].to_list()
    assert len(log.filter(kind="turnover")) == sum(
        each.outcome == "turnover" for each in whole.truth.possessions
    )
    assert with_roster(parse_play_by_play(log.write_json().encode()), matchup).equals(log)


def test_the_box_score_is_that_of_a_basketball_game(whole):
    per_48 = 1 if whole.game.matchup.court == "nba" else 1.2
    shots = whole.truth.shots
    assert 160 < len(whole.truth.possessions) * per_48 < 230
    assert 0.35 < np.mean([shot.made for shot in shots]) < 0.55
    assert 0.2 < np.mean([shot.value == 3 for shot in shots]) < 0.5


def test_ends_change_at_half_time(whole):
    ends = {(each.period, each.attack_direction) for each in whole.truth.possessions if each.team_id == "1"}
    assert {end for end in ends if end[0] <= 4} == {(1, -1), (2, -1), (3, 1), (4, 1)}


def test_bodies_move_as_bodies_do(whole):
    records, court = whole.game.frames.records, COURTS[whole.game.matchup.court]
    xy, elapsed = records["xy"][:, :, :5], np.diff(records["time"])
    unbroken = (elapsed < 0.05) & (np.diff(records["lineup"]) == 0)
    assert elapsed.min() > 0
    assert np.linalg.norm(np.diff(xy, axis=0), axis=-1)[unbroken].max() * 25 < 28
    assert np.linalg.norm(np.diff(records["ball"], axis=0), axis=-1)[unbroken].max() * 25 < 70
    assert (np.abs(xy) < [court.half_length + 4, court.half_width + 4]).all()
    assert records["ball"][:, 2].min() > 0


def test_the_handler_has_the_ball_within_reach(synthetic):
    game, handlers = synthetic.game, synthetic.truth.handlers
    assert len(handlers) == len(game.frames)
    held = [index for index, handler in enumerate(handlers) if handler]
    gaps = [position(game, index, handlers[index]) - game.frames.records["ball"][index, :2] for index in held]
    assert len(held) > len(handlers) / 2
    assert np.linalg.norm(gaps, axis=1).max() < 2


def test_a_shot_leaves_the_hand_high_and_only_a_make_drops_through_the_net(whole):
    records, hoop_x = whole.game.frames.records, COURTS[whole.game.matchup.court].hoop_x
    for shot in whole.truth.shots:
        release = np.searchsorted(records["time"], shot.start_time)
        x, y, z = records["ball"][release : release + 60].T
        assert 7 < z[0] < 9
        assert records["shot_clock"][release] > 0
        falling = np.flatnonzero((z[:-1] > 9.5) & (z[1:] <= 9.5))[:1] + 1
        assert (np.hypot(abs(x[falling]) - hoop_x, y[falling]) < 0.4).any() == shot.made


def test_the_demo_has_something_to_show(synthetic):
    events = run(synthetic.game.matchup, synthetic.game.frames)
    assert of_type(events, Tick)[0].time < 0.5
    assert of_type(events, Hole)[0].start_time < 30
    assert sum(bool(each.missed) for each in of_type(events, Opportunity)) >= 2
