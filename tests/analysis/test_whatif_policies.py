import json
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from weakside.analysis.whatif.chain import expected, simulate
from weakside.analysis.whatif.changes import altered
from weakside.analysis.whatif.comparison import compare
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.names import find
from weakside.analysis.whatif.policy import Policy, read_policy
from weakside.analysis.whatif.states import MIDRANGE
from weakside.analysis.whatif.steps import read_plays
from weakside.analysis.whatif.text import show
from weakside.engine.errors import WeaksideError

DOCS = Path(__file__).parents[2] / "docs"
POLICIES = DOCS / "policies"


@pytest.fixture(scope="module")
def league(synthetic_season):
    return League(read_plays(synthetic_season[0]))


@pytest.fixture(scope="module")
def herons(league):
    return league.offense("herons")


def policy(text):
    return Policy.model_validate(tomllib.loads(text))


def whatif(folder, *options):
    command = [Path(sys.executable).with_name("weakside"), "whatif", folder, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_no_change_changes_nothing(herons):
    result = compare(herons, policy("shots = [{scale = 1}]"), seasons=20)
    assert result.after == result.before
    assert result.change.low.points_per_100 == result.change.high.points_per_100 == 0
    assert result.chance_better is None
    assert result.seasons.before == result.seasons.after


def test_the_papers_first_policy_touches_only_contested_midrange_over_ten_seconds(herons):
    after = altered(herons.mean, herons, read_policy(POLICIES / "fewer-contested-midrange.toml"))
    scales = np.ones_like(after.shoot)
    scales[:, 20:, :, 2 * MIDRANGE + 1] = 0.8
    np.testing.assert_allclose(after.shoot, herons.mean.shoot * scales, rtol=1e-6)


def test_passing_up_shots_moves_them_elsewhere_and_costs_turnovers(herons):
    result = compare(herons, read_policy(POLICIES / "no-midrange.toml"), seasons=0)
    assert result.after.shot_mix["midrange"] < 0.25 * result.before.shot_mix["midrange"]
    assert result.change.low.turnovers_per_100 > 0
    assert sum(result.after.shot_mix.values()) == pytest.approx(1, abs=1e-4)


def test_both_solvers_agree_under_every_kind_of_rule(herons):
    rules = """
        shots = [{player = "Marlowe", scale = 10}, {region = ["rim", "paint"], scale = 0.5}]
        passes = [{to = "Sandoval", scale = 3}]
        out = [{player = "Okonedo"}]
    """
    chain = altered(herons.mean, herons, policy(rules))
    seasons = simulate(chain, 200)
    assert (
        np.abs(seasons.mean(axis=0) - expected(chain)[0]) <= 4 * seasons.std(axis=0) / 200**0.5 + 1e-6
    ).all()


def test_a_player_who_is_out_never_has_the_ball(herons):
    out = herons.labels.index("Teo Marlowe")
    chain = altered(herons.mean, herons, policy('out = [{player = "Teo Marlowe"}]'))
    assert not chain.starts[:, :, out].any()
    assert not chain.receivers[..., out].any()
    np.testing.assert_allclose(chain.starts.sum(axis=2), herons.mean.starts.sum(axis=2), atol=1e-6)


def test_passes_shift_by_the_odds_given_and_their_number_stays(herons):
    passer, target = (herons.labels.index(name) for name in ("Teo Marlowe", "Bram Sandoval"))
    after = altered(herons.mean, herons, policy('passes = [{from = "Marlowe", to = "Sandoval", scale = 2}]'))

    def passes(chain):
        return chain.moves[0, 6, passer, 8, 12:24] @ chain.receivers[0, :, passer]

    weighted = passes(herons.mean) * np.where(np.arange(len(herons.labels)) == target, 2, 1)
    assert passes(after) == pytest.approx(weighted / weighted.sum() * passes(herons.mean).sum(), rel=1e-4)
    np.testing.assert_allclose(
        np.delete(after.moves, passer, 2), np.delete(herons.mean.moves, passer, 2), atol=1e-6
    )


@pytest.mark.parametrize("by", ["situation", "player"])
def test_the_search_stays_in_bounds_and_beats_other_changes(herons, by):
    result = compare(herons, Policy(search={"within": 0.2, "by": by}), seasons=0)
    assert {each.rule.scale for each in result.found} == {0.8, 1.2}
    random = np.random.default_rng(0)
    for _ in range(5):
        rules = [each.rule.model_copy(update={"scale": random.uniform(0.8, 1.2)}) for each in result.found]
        other = compare(herons, Policy(shots=rules), 0).change
        assert other.points_per_100_possessions < result.change.points_per_100_possessions


def test_a_search_prints_the_whole_policy(herons, capsys):
    given = policy(
        'out = [{player = "Marlowe"}]\npasses = [{from = "Dunmore", to = "Sandoval", scale = 2}]\n[search]'
    )
    result = compare(herons, given, seasons=0)
    show(result, given)
    printed = capsys.readouterr().out
    again = policy(printed[printed.index("shots = [") :].split("\n\n")[0])
    assert compare(herons, again, seasons=0).after == result.after
    assert "whole policy" in printed


def test_the_baseline_a_possession_is_near_the_real_rating(herons):
    result = compare(herons, Policy(), seasons=0)
    assert result.before.points_per_100_possessions > result.before.points_per_100 + 5
    assert herons.rating.offset * (result.real_rating - result.before.points_per_100_possessions) > 0
    assert result.before.points_per_100_possessions == pytest.approx(result.real_rating, abs=8)


def test_a_file_as_people_type_it_is_the_same_policy(tmp_path):
    text = '[Shots]\r\nRegion = "Mid-Range"\r\npressure = "Contested "\r\n'
    text += "shot-clock = [24, 10]\r\nscale = 0.8\r\n"
    (path := tmp_path / "policy.toml").write_text(text, encoding="utf-8-sig", newline="")
    assert read_policy(path).shots == read_policy(POLICIES / "fewer-contested-midrange.toml").shots


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'shots = [{region = "midrnage", scale = 1}]',
            "unknown region 'midrnage'; the nearest is 'midrange'",
        ),
        ('shots = [{player = "Marlow", scale = 1}]', "player 'Marlow'; the nearest is 'Teo Marlowe'"),
        ("shots = [{scale = 1}, {scael = 1}]", "shots no. 2: unknown key 'scael'; the nearest is 'scale'"),
        ("shots = [{scale = -0.2}]", "scale: Input should be greater than or equal to 0"),
        ("shots = [{scale = 80}]", "scale: Input should be less than or equal to 10"),
        ("shots = [{scale = nan}]", "scale: Input should be"),
        ('shots = [{scale = "20%"}]', "scale: Input should be a valid number"),
        ("shots = [{scale = 1, shot_clock = [10, 10]}]", "half a second apart"),
        ('out = [{player = "Marlowe"}]\npasses = [{to = "Marlowe", scale = 2}]', "Teo Marlowe is out"),
        ("shots = [{scale = 0,8}]", "is not TOML"),
        (
            'out = [{player = ["Marlowe", "Okonedo", "Sandoval", "Dunmore", "Ashgrove", "Kettering"]}]',
            "fewer than five",
        ),
    ],
)
def test_a_mistake_is_named(herons, tmp_path, text, message):
    (path := tmp_path / "policy.toml").write_text(text)
    with pytest.raises(WeaksideError, match=message):
        compare(herons, read_policy(path), seasons=0)


def test_names_ignore_accents_but_are_never_guessed():
    players = {"Nikola Jokić": ["15"], "Seth Curry": ["30"], "Stephen Curry": ["31"]}
    assert [find(name, players, "player") for name in ("jokic", "31", "seth  curry")] == [0, 2, 1]
    with pytest.raises(WeaksideError, match="could be Seth Curry or Stephen Curry"):
        find("Curry", players, "player")


def test_the_manuals_example_runs(herons):
    example = (DOCS / "whatif.md").read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    assert compare(herons, policy(example), seasons=0).change.points_per_100 != 0


def test_the_command_gives_json_and_a_plot(synthetic_season, herons, tmp_path):
    file, plot = POLICIES / "no-midrange.toml", tmp_path / "plot.svg"
    done = whatif(synthetic_season[0], "--team", "har", "--policy", file, "--json", "--plot", plot)
    assert json.loads(done.stdout) == compare(herons, read_policy(file)).model_dump()
    assert "500 simulated seasons" in plot.read_text(encoding="utf-8")


def test_the_command_names_an_unknown_team_in_one_line(synthetic_season):
    done = whatif(synthetic_season[0], "--team", "Herrons", "--policy", POLICIES / "no-midrange.toml")
    assert (done.returncode, done.stderr) == (
        1,
        "weakside: unknown team 'Herrons'; the nearest is 'Harbor Herons'\n",
    )
