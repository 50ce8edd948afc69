import polars as pl
import pytest
from polars.testing import assert_frame_equal

from weakside.analysis import find_plays, read_tables
from weakside.analysis.query.choices import playlist
from weakside.analysis.query.filters import query_of
from weakside.analysis.query.kinds import KINDS
from weakside.analysis.query.search import Search
from weakside.engine import WeaksideError


@pytest.fixture(scope="module")
def tables(short_season):
    return read_tables(short_season)


@pytest.mark.parametrize(
    ("filters", "possessions"),
    [
        ({}, [1, 2, 3, 4, 5, None]),
        ({"team": "miami"}, [1, 2, 3, 5, None]),
        ({"opponent": "Heat"}, [4]),
        ({"team": ["trail blazers", None]}, [4]),
        ({"player": "Wade"}, [1, None]),
        ({"player": "Wade", "role": "handler"}, [1, 2, 5]),
        ({"player": "Whiteside", "role": "any"}, [1, 2, 5]),
        ({"player": "Bosh", "role": "on floor"}, [3]),
        ({"player": ["Wade", "dragic"]}, [1, 3, None]),
        ({"player": []}, []),
        ({"play_type": "pick_handler", "player": "Wade", "coverage": "over"}, [1]),
        ({"action": "picks", "handler": "Wade", "screener": "Whiteside", "coverage": "drop"}, [1]),
        ({"coverage": "under, switch"}, [3, 5]),
        ({"coverage": "over", "screener_coverage": "hedge"}, [2]),
        ({"play_type": "Spot-up"}, [5]),
        ({"defender": "Valanciunas"}, [2]),
        ({"lineup": "Wade, Whiteside"}, [1, 2, 5]),
        ({"lineup": ["Wade", "Bosh"]}, []),
        ({"opponent_lineup": "Wade"}, [4]),
        ({"outcome": "made"}, [1, 4, 5, None]),
        ({"outcome": ["missed", "turnovers"]}, [2, 3]),
        ({"period": 2}, [5]),
        ({"period": "Q2,3rd"}, [5, None]),
        ({"period": "OT"}, []),
        ({"clock": "2:00"}, [5]),
        ({"clock": "11:45-11:00"}, [2, 3]),
        ({"clock": (660, 705)}, [2, 3]),
        ({"missed": True}, [2]),
        ({"missed": False}, [1, 3, 4, 5, None]),
        ({"missed": True, "player": "Wade", "role": "passer"}, [2]),
        ({"missed": True, "player": "Wade", "role": "open man"}, []),
        ({"possession": [3, "2:5"]}, [3, 5]),
        ({"where": ["points>=2", "time!=null"], "order": "-points"}, [5, 1, 4]),
        ({"where": "coverage!=over"}, [3, 4, 5, None]),
        ({"of": "possessions", "player": "Wade"}, [1, 2, 5]),
        ({"of": "opportunities", "outcome": "missed", "player": "Tyler Johnson"}, [2]),
        ({"of": "shots", "where": "made=false"}, [2]),
    ],
    ids=str,
)
def test_each_filter_finds_its_plays(tables, filters, possessions):
    assert find_plays(tables, game="2", **filters)["possession"].to_list() == possessions


@pytest.mark.parametrize(
    ("typed", "player"),
    [
        (" WADE ", "h0"),
        ("D. Wade", "h0"),
        ("Wade, Dwyane", "h0"),
        ("h0", "h0"),
        ("goran", "h2"),
        ("Porter", "h4"),
        ("carter williams", "a2"),
        ("J Johnson", "a1"),
        ("#21", "h1"),
    ],
)
def test_names_are_read_as_people_type_them(tables, typed, player):
    found = find_plays(tables, of="possessions", player=typed, role="any")
    assert len(found) >= 12
    assert Search(tables.analysis, {}).names.players_in(typed.strip(), (), ()) == [player]


def test_a_team_settles_which_johnson_at_either_end(tables):
    assert set(find_plays(tables, team="MIA", player="Johnson")["player"]) == {"Tyler Johnson"}
    assert set(find_plays(tables, opponent="POR", defender="Johnson")["defender"]) == {"James Johnson"}


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"player": "Johnson"}, r"could be James Johnson \(POR, id a1\) or Tyler Johnson \(MIA"),
        ({"player": "#3"}, "could be Dwyane Wade"),
        ({"player": "Dwayne Wade"}, "the nearest is 'Dwyane Wade"),
        ({"team": "Miama"}, "the nearest is 'Miami Heat'"),
        ({"game": "POR at MIA"}, "could be 1 or 2 or 3"),
        ({"game": "9"}, "no game 9"),
        ({"playtype": "cut"}, "the nearest is 'play_type'"),
        ({"play_type": "alley-oop"}, "use pick_handler, pick_roller"),
        ({"clock": "late"}, "written like 2:00"),
        ({"period": "half"}, "written like 2"),
        ({"missed": "perhaps"}, "true or false"),
        ({"role": "screener"}, "needs a player"),
        ({"possession": 3}, "GAME:3"),
        ({"where": "points>many"}, "points is a number"),
        ({"of": "possessions", "coverage": "drop"}, "possessions have no coverage"),
        ({"of": "fouls", "screener": "Wade"}, "fouls have no screener"),
        ({"player": "x" * 1000}, "at most"),
    ],
)
def test_what_is_unclear_is_refused_by_name(tables, filters, message):
    with pytest.raises(WeaksideError, match=message):
        find_plays(tables, **filters)


def test_a_play_has_its_names_its_words_and_its_build_up(tables):
    first, *_, unseen = find_plays(tables, game=1).iter_rows(named=True)
    assert (first["game"], first["player"], first["opponent"]) == (
        "POR at MIA",
        "Dwyane Wade",
        "Portland Trail Blazers",
    )
    assert (first["text"], first["detail"]) == (
        "Wade scores 2",
        "pick, handler · Wade–Whiteside pick, over and drop",
    )
    assert (first["clip_start"], first["clip_end"], unseen["clip_start"]) == (-3, 4, None)
    assert find_plays(tables, game=1, missed=True)["clip_start"].to_list() == [pytest.approx(16.2)]


@pytest.mark.parametrize("of", KINDS)
def test_every_row_is_found_and_each_choice_leaves_its_count(analysed_game, of):
    tables = read_tables(analysed_game)
    found = playlist(Search(tables.analysis, {"of": [of]}), 0, 10**6, choices=True)
    assert found.count == len(tables[of]) == len(found.plays)
    assert all(play["text"] for play in found.plays)
    for choice in (choice for group in found.choices for choice in group.choices):
        assert len(Search(tables.analysis, query_of({"of": of, **choice.filters})).rows) == choice.count


def test_tables_in_memory_and_a_folder_give_the_same(short_season):
    held = dict(read_tables(short_season))
    assert_frame_equal(find_plays(held, player="Wade"), find_plays(short_season, player="Wade"))
    held["games"] = held["games"].filter(pl.col("game_id") != "2")
    assert set(find_plays(held)["game_id"]) == {"1", "3"}
