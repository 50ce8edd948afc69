import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.game_files import assert_same_frames, sportvu_event, sportvu_json
from weakside.engine.errors import WeaksideError
from weakside.feeds import read_game


@pytest.fixture
def read(tmp_path, clip):
    def read(*events, text=None):
        path = tmp_path / "game.json"
        path.write_text(text or sportvu_json(clip, *events), encoding="utf-8")
        return read_game(path)

    return read


def lineup(game, frame):
    return game.frames.lineups[game.frames.records["lineup"][frame]]


def test_a_game_comes_back_with_its_rosters(read, clip, moments):
    game = read(moments)
    assert_same_frames(game.frames, clip.frames)
    assert (game.id, game.matchup.court, game.dropped) == ("0021500001", "nba", {})
    for found, team in ((game.matchup.home, clip.matchup.home), (game.matchup.away, clip.matchup.away)):
        assert (found.id, found.name, found.abbreviation) == (team.id, team.name, team.abbreviation)
        assert [(p.id, p.name, p.jersey) for p in found.players] == [
            (p.id, p.name, p.jersey) for p in team.players
        ]


def test_the_top_of_the_page_is_plus_y(read, moments):
    moments[0][5][0][2:] = [5.25, 3, 10]
    assert read(moments).frames.records["ball"][0].tolist() == [-41.75, 22, 10]


@pytest.mark.parametrize(
    "shape",
    [
        lambda event: json.dumps({"eventId": "2", **event}),
        lambda event: json.dumps({"gameid": 21500001, **event}, indent=4, sort_keys=True),
        lambda event: json.dumps([event], separators=(",", ":")),
        lambda event: "\ufeff" + json.dumps({"events": [{**event, "moments": None}, event]}),
    ],
    ids=["bare event", "statistics site", "list of events", "BOM"],
)
def test_every_shape_gives_the_same_frames(read, clip, moments, shape):
    assert_same_frames(read(text=shape(sportvu_event(clip, moments))).frames, clip.frames)


def test_overlapping_unordered_and_empty_events_give_one_frame_for_each_time(read, clip, moments):
    game = read(moments[40:], [], moments[:60], moments[30:50])
    assert_same_frames(game.frames, clip.frames)
    assert game.dropped == {"repeated": 40}


def test_a_clock_that_jumps_back_loses_and_reorders_nothing(read, clip, moments):
    for moment in moments[50:]:
        moment[2] += 0.8
    game = read(moments)
    assert_same_frames(game.frames, clip.frames, fields=("ball", "xy"))
    assert game.frames.records["game_clock"].tolist() == pytest.approx([moment[2] for moment in moments])


def test_the_order_of_a_moments_rows_does_not_matter(read, clip, moments):
    shuffle = random.Random(0).shuffle
    for moment in moments:
        shuffle(moment[5])
    assert_same_frames(read(moments).frames, clip.frames)


@pytest.mark.parametrize(
    "ball",
    [
        [],
        [None],
        [{}],
        [[0, 0, -10]],
        [[-1, -1, 0, 0, -10]],
        [[-1, -1, None, None, None]],
        [[-1, -1, np.nan, 3, 3]],
    ],
    ids=str,
)
def test_a_lost_ball_is_unknown(read, clip, moments, ball):
    moments[7][5][:1] = ball
    game = read(moments)
    assert np.isnan(game.frames.records["ball"]).any(axis=1).nonzero()[0].tolist() == [7]
    assert np.isnan(game.frames.records["ball"][7]).all()
    assert_same_frames(game.frames, clip.frames, fields=("xy",))


def test_short_and_long_lineups_are_kept_and_a_stranger_joins_the_roster(read, clip, moments):
    home = lineup(clip, 0).home
    del moments[1][5][1]
    moments[2][5].append([int(clip.matchup.home.id), 0, 50, 20, 0])
    moments[3][5][1][2] = np.nan
    moments[4][5][1][2] = 1e300
    moments[5][5].append(moments[5][5][1])
    game = read(moments)
    assert [lineup(game, n).home for n in range(6)] == [
        home,
        home[1:],
        ("0", *home),
        home[1:],
        home[1:],
        home,
    ]
    assert game.frames.records["xy"][2, 0, 0].tolist() == [3, 5]
    np.testing.assert_allclose(
        game.frames.records["xy"][1, 0, :4], clip.frames.records["xy"][1, 0, 1:5], atol=1e-4
    )
    assert game.matchup.home.players[-1].id == "0"


def test_null_clocks_are_unknown_and_overtime_is_kept(read, moments):
    for moment in moments:
        moment[0], moment[3] = 5, None
    records = read(moments).frames.records
    assert np.isnan(records["shot_clock"]).all()
    assert set(records["period"]) == {5}


def test_a_wild_or_missing_time_costs_one_frame(read, moments):
    moments[3][1], moments[4][1], moments[5][1] = 0, None, moments[5][1] * 1000
    game = read(moments)
    assert (len(game.frames), game.dropped) == (97, {"bad_time": 3})


def test_metres_are_named(read, moments):
    for moment in moments:
        for row in moment[5]:
            row[2:] = [value * 0.3048 for value in row[2:]]
    with pytest.raises(WeaksideError, match="look like metres, not feet"):
        read(moments)


def test_a_game_without_moments_has_no_tracking(read):
    with pytest.raises(WeaksideError, match=r"^No tracking in .*game\.json$"):
        read([], [])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text[:-2], "not SportVU JSON"),
        (lambda text: text.replace("[-1, -1, ", "[-1, -1, x", 1), "not all numbers"),
        (lambda text: text.replace('"home"', '"hosts"'), "names no `home`"),
    ],
)
def test_damage_is_named(read, clip, moments, spoil, message):
    with pytest.raises(WeaksideError, match=message):
        read(text=spoil(sportvu_json(clip, moments)))


def test_numbers_are_read_as_json_reads_them(read, clip, moments):
    @given(
        st.lists(st.floats(0, 720), min_size=5, max_size=5),
        st.sampled_from(["{!r}", "{:e}", "{:.3E}", "{:.0f}"]),
    )
    def check(clocks, style):
        written = [style.format(clock) for clock in clocks]
        text = sportvu_json(clip, [[*moment[:2], "CLOCK", *moment[3:]] for moment in moments[:5]])
        for clock in written:
            text = text.replace('"CLOCK"', clock, 1)
        found = read(text=text).frames.records["game_clock"].tolist()
        assert found == pytest.approx([json.loads(clock) for clock in written], rel=1e-14, abs=1e-30)

    check()


def test_no_edit_of_the_text_crashes_the_reader(read, clip, moments):
    text, dice, outcomes = sportvu_json(clip, moments[:3]), random.Random(0), set()
    for _ in range(300):
        at = dice.randrange(text.index('"moments"'), len(text))
        edit = dice.choice(["", "[", "]", "[[[", "]]", "{", '"', "-", "e999", "null", ",", "[]"])
        try:
            outcomes.add(type(read(text=text[:at] + edit + text[at + dice.randrange(3) :])).__name__)
        except WeaksideError:
            outcomes.add("refused")
    assert outcomes == {"Game", "refused"}


@pytest.mark.parametrize(
    ("name", "frames"),
    [("one_event_game", 150), ("bare_event_2", 1150), ("bare_event_7", 600), ("stats_api_event", 700)],
)
def test_real_files_agree_with_the_json_module(real_data, name, frames):
    path = real_data / "formats" / f"{name}.json"
    document = json.loads(path.read_text())
    moments = document.get("events", [document])[0]["moments"]
    records = read_game(path).frames.records
    assert len(records) == frames
    assert records["time"].tolist() == [moment[1] / 1000 for moment in moments]
    assert records["game_clock"].tolist() == [moment[2] for moment in moments]
    total = [sum(row[2] - 47 for row in moment[5] if row[0] != -1) for moment in moments]
    np.testing.assert_allclose(np.nansum(records["xy"][..., 0], axis=(1, 2)), total, atol=1e-3)


@pytest.mark.parametrize("name", ["empty_archive.7z", "no_moments.7z"])
def test_real_broken_archives_have_no_tracking(real_data, name):
    with pytest.raises(WeaksideError, match=f"^No tracking in .*{name}$"):
        read_game(real_data / "formats" / name)


def test_a_real_game(real_data):
    game = read_game(real_data / "games" / "0041400132.7z")
    assert (len(game.frames), game.matchup.home.abbreviation) == (87_176, "TOR")
