import msgspec
import polars as pl
import pytest

from tests.support.scripted_events import MATCHUP, opportunity, possession, shot, span, tick
from weakside.analysis.tables.build import TABLE_NAMES, game_tables
from weakside.analysis.tables.columns import coordinate_columns, to_frame
from weakside.engine.events import Pass, Tick
from weakside.engine.events.advice import Decision
from weakside.engine.events.base import Coordinate

PLACE = "possession period team_id chance time game_clock "
PROMISED = {
    "games": "home_id away_id court models threshold coverage frames_dropped dropped_reasons",
    "players": "player_id team_id name height weight position rim_made ft_attempts",
    "possessions": "possession period team_id start_time end_time start_clock end_clock outcome points",
    "ticks": PLACE + "shot_clock ball_x ball_y ball_z handler_id space space_holes space_open",
    "positions": PLACE + "player_id x y vx vy error",
    "eav": PLACE + "player_id is_handler p_pass p_make value eav",
    "touches": PLACE + "player_id duration dribbles outcome",
    "shots": PLACE + "player_id x y value p_make made made_tracked outcome_source",
    "free_throws": PLACE + "player_id made",
    "passes": PLACE + "passer_id target_id p_complete completed",
    "opportunities": PLACE + "kind handler_id player_id duration missed mov delta",
    "holes": PLACE + "x y lifetime peak_mass used",
    "actions": PLACE + "kind player_id",
    "double_teams": PLACE + "handler_id open_player_id duration",
    "decisions": PLACE + "handler_id q_shoot q_pass q_hold advice shot_taken points",
}


def tables(*events):
    return game_tables("7", MATCHUP, events)


def test_a_game_without_events_has_every_table_with_its_promised_columns():
    empty, played = tables(), tables(possession(1, 0), tick(0), shot(1), opportunity(0))
    assert set(empty) == set(TABLE_NAMES) >= set(PROMISED)
    for name, columns in PROMISED.items():
        assert {"game_id", *columns.split()} <= set(empty[name].columns), name
    assert {name: table.schema for name, table in empty.items()} == {
        name: table.schema for name, table in played.items()
    }


@pytest.mark.parametrize(("direction", "sign"), [(-1, 1), (1, -1)])
def test_positions_are_turned_so_that_the_offense_attacks_minus_x(direction, sign):
    found = tables(tick(0, attack_direction=direction), shot(1, attack_direction=direction))
    assert found["shots"].select("x", "y").row(0) == (-30 * sign, 5 * sign)
    assert found["ticks"].select("ball_x", "ball_y", "ball_z").row(0) == (-30 * sign, sign, 4)
    defender = found["positions"].filter(player_id="a1")
    assert defender.select("x", "y", "vx", "vy").row(0) == (-29 * sign, 4 * sign, sign, -2 * sign)
    assert defender.select("team_id", "player_team_id", "is_offense").row(0) == ("H", "A", False)


def test_unknown_values_are_null():
    row = tables(tick(0, ball=None, shot_clock=None, game_clock=None))["ticks"].row(0, named=True)
    assert {row[name] for name in ("ball_x", "ball_z", "shot_clock", "game_clock", "home_score")} == {None}


def test_a_span_is_one_row_dated_by_its_start_even_if_it_ends_after_the_buzzer():
    found = tables(
        possession(1, 700, phase="start"),
        opportunity(718, id=1, phase="start", missed=None),
        opportunity(718, id=1, period=2, time=900),
        possession(1, 700, period=2, points=2),
        opportunity(905, id=2, phase="start", missed=None, period=2, possession=2),
    )
    assert found["possessions"].select("period", "start_clock", "points").rows() == [(1, 20, 2)]
    assert found["opportunities"].select("period", "time", "missed").rows() == [
        (1, 718, True),
        (2, 905, None),
    ]


def test_a_decision_is_credited_with_what_its_handler_did_before_the_next():
    advice = Decision(q_shoot=1, q_pass=1, q_hold=1, advice="hold", target_id="h1", validated=False)
    found = tables(
        *(tick(time, decision=advice) for time in (0, 0.5)),
        tick(0.7),
        span(Pass, 0.8, passer_id="h0", target_id="h1", duration=0.5, completed=True),
        *(tick(time, decision=advice, handler_id="h1") for time in (1.4, 1.9)),
        shot(2.1, player_id="h1", value=3),
        tick(9, decision=advice),
        shot(15),
    )
    assert found["decisions"].select("time", "action", "shot_taken", "points").rows() == [
        (0, "hold", False, None),
        (0.5, "pass", False, None),
        (1.4, "hold", False, None),
        (1.9, "shoot", True, 3),
        (9, "hold", False, None),
    ]


def test_a_player_missing_from_the_roster_is_still_in_players():
    players = tables(tick(0, offense=["h0", "h1", "h2", "h3", "late"]))["players"]
    assert players.filter(player_id="late").select("team_id", "name").rows() == [("H", None)]


def test_any_struct_becomes_typed_columns():
    class Inner(msgspec.Struct):
        share: float

    class Outer(msgspec.Struct):
        ids: list[str]
        inner: Inner | None
        pair: tuple[int, int] | None
        counts: dict[str, int]

    frame = to_frame(Outer, [Outer(["a"], Inner(1), (1, 2), {"x": 1}), Outer([], None, None, {})])
    assert frame.rows() == [(["a"], 1.0, 1, 2, '{"x":1}'), ([], None, None, None, "{}")]
    assert frame.schema["inner_share"] == pl.Float64


def test_only_what_is_declared_a_coordinate_is_turned():
    class Catch(msgspec.Struct):
        x: Coordinate | None
        share_y: float

    assert coordinate_columns(Catch) == ["x"]
    assert coordinate_columns(Tick) == ["ball_x", "ball_y"]
