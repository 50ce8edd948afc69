import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.field_formula import formula_field
from weakside.engine.errors import WeaksideError
from weakside.engine.field import control_field, field_bytes
from weakside.kernels.space.value_shape import value_shape
from weakside.training.value_map import fit_value_map, write_value_maps

STILL = np.zeros((5, 2))


def scatter(seed, spread=12.0, speed=7.0):
    rng = np.random.default_rng(seed)
    offense, defense = rng.normal((-28, 0), spread, (2, 5, 2))
    return offense, rng.normal(0, speed, (5, 2)), defense, rng.normal(0, speed, (5, 2))


@given(st.integers(0, 10**6), st.floats(0, 30), st.floats(0, 18), st.sampled_from(["nba", "fiba"]))
def test_the_field_is_the_formula(seed, spread, speed, court):
    players = scatter(seed, spread, speed)
    assert np.abs(control_field(*players, court) - formula_field(*players, court)).max() < 1e-3


def test_position_error_enters_as_in_the_formula():
    players, error = scatter(1), np.random.default_rng(1).uniform(0, 8, (2, 5))
    field = control_field(*players, error=error)
    assert np.abs(field - formula_field(*players, error=error)).max() < 1e-3
    assert np.abs(field - control_field(*players)).max() > 0.05


@pytest.mark.parametrize(("court", "rows"), [("nba", 47), ("fiba", 46)])
def test_cells_are_where_they_are_said_to_be(court, rows):
    x, y = 10 - (rows - 0.5), 40 - 24.5
    ring = np.array([(x + 9, y), (x - 9, y), (x, y + 9), (x, y - 9), (np.nan, np.nan)])
    field = control_field([(x, y)] * 5, STILL, ring, STILL, court)
    assert (field.shape, field.dtype) == ((rows, 50), np.float32)
    assert np.unravel_index(field.argmax(), field.shape) == (10, 40)


def test_a_missing_player_is_left_out_and_an_unknown_velocity_is_none():
    offense, offense_v, defense, defense_v = scatter(2)
    expected = formula_field(offense[1:], offense_v[1:], defense, STILL)
    offense[0] = defense_v[:] = np.nan
    assert np.abs(control_field(offense, offense_v, defense, defense_v) - expected).max() < 1e-3


@pytest.mark.parametrize("attackers", range(1, 6))
@pytest.mark.parametrize("defenders", range(1, 6))
def test_teams_of_any_size_follow_the_formula(attackers, defenders):
    offense, offense_v, defense, defense_v = scatter(4)
    some = offense[:attackers], offense_v[:attackers], defense[-defenders:], defense_v[-defenders:]
    expected = formula_field(*some)
    offense[attackers:] = defense[:-defenders, 1] = np.nan
    assert np.abs(control_field(offense, offense_v, defense, defense_v) - expected).max() < 1e-3


def test_a_team_with_nobody_on_the_floor_wins_no_cell():
    players, nobody = scatter(5)[0], np.full((5, 2), np.nan)
    assert control_field(players, STILL, nobody, STILL).min() > 0.999
    assert control_field(nobody, STILL, players, STILL).max() < 0.001


def test_any_array_like_will_do():
    players = scatter(3)
    expected = control_field(*players)
    assert np.array_equal(control_field(*(each.tolist() for each in players)), expected)
    assert np.array_equal(control_field(*map(np.asfortranarray, players)), expected)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((STILL[:4], STILL, STILL, STILL), r"\(5, 2\)"),
        ((STILL.T,) * 4, r"\(5, 2\)"),
        (("left", STILL, STILL, STILL), "numbers"),
        ((STILL, STILL, STILL, STILL, "ncaa"), "nba or fiba"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    with pytest.raises(WeaksideError, match=complaint):
        control_field(*arguments)


def test_bytes_round_and_saturate():
    assert list(field_bytes(np.array([[0, 0.5], [1.004, 2.0]], np.float32))) == [0, 80, 161, 255]


def test_the_shape_has_the_papers_values():
    shape = value_shape("nba")
    assert shape[5, 25] == pytest.approx(1.35, abs=0.02)  # the rim
    assert shape[24, 25] == pytest.approx(0.85)  # a long two
    assert shape[5, 47] == pytest.approx(1.05, abs=0.03)  # the corner
    assert shape[45, 25] == pytest.approx(0.35)
    assert value_shape("fiba")[27, 25] > 1 > shape[28, 25]  # 22.3 ft is a FIBA three; 23.3 ft an NBA two


@pytest.mark.parametrize("court", ["nba", "fiba"])
def test_the_fit_follows_shots_mirrors_them_and_keeps_twos_apart(court):
    count = 3000
    corner = np.tile([-42.0, 23.0], (count, 1))
    fitted = fit_value_map(court, corner, np.full(count, 3), np.arange(count) % 2 == 0)
    shape = value_shape(court)
    assert fitted[5, 47] == pytest.approx(1.5, abs=0.05)
    assert np.allclose(fitted, fitted[:, ::-1])
    assert fitted[5, 45] == shape[5, 45]  # a long two beside them
    assert fitted[33, 25] == pytest.approx(shape[33, 25], abs=0.01)  # no data there


def test_contested_shots_stay_out_of_the_map(tmp_path):
    at_rim = np.tile([-41.0, 0.0], (500, 1))
    fit = write_value_maps(tmp_path, at_rim, np.full(500, 2), np.zeros(500, bool), np.full(500, 1.0))
    assert fit["open_shots"] == 0
    assert np.array_equal(np.load(tmp_path / "value_map_fiba.npy"), value_shape("fiba"))
