import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from tests.support import wrong_feeds as wrong
from tests.support.game_files import assert_same_frames
from tests.support.wrong_feeds import changed, field, no_clocks, placed
from weakside.engine.frames import Frames
from weakside.feeds import read_game
from weakside.feeds.basketball.check import BasketballCheck
from weakside.feeds.basketball.whole_game import NotBasketball, checked, joined
from weakside.feeds.coordinates import Coordinates
from weakside.feeds.synthetic import synthetic_game

RATE = 25


@cache
def invented(court="nba", seconds=180):
    return synthetic_game(seconds=seconds, court=court).game


@pytest.fixture(params=["synthetic", "real"])
def game(request):
    if request.param == "synthetic":
        return invented()
    return excerpt(request.getfixturevalue("real_data"))


@cache
def excerpt(real_data):
    return read_game(real_data / "excerpts" / "0041400113.7z")


def fed(matchup, frames, chunk=RATE, takeovers=False):
    """What passed, and the fault after each chunk."""
    check, runs, faults = BasketballCheck(matchup), [], []
    for start in range(0, len(frames), chunk):
        runs += check.feed(frames[start : start + chunk])
        faults.append(check.fault and check.fault.code)
        if takeovers:
            snapshot, check = check.snapshot(), BasketballCheck(matchup)
            assert check.restore(snapshot)
    runs += check.finish()
    passed = joined(runs) if runs else frames[:0]
    return SimpleNamespace(frames=passed, faults=faults, fault=check.fault, notes=check.notes)


def as_a_file(game, frames=None):
    declared = Coordinates(game.matchup.court, "ft", "centre", mirrored=False)
    return checked(replace(game, frames=frames or game.frames), declared)


def seconds_of_play(frames, count):
    return np.sum(np.diff(frames.records["game_clock"][:count]) < 0) / RATE


CONVERTED = {
    "metres from a corner": ([wrong.METRES_FROM_A_CORNER], "metres from the corner"),
    "metres": ([placed(0.3048)], "look like metres"),
    "feet from a corner": ([placed(1, (47, 25))], "feet from the corner"),
    "inches": ([placed(12)], "inches"),
    "centimetres from a corner": ([placed(30.48, (47, 25))], "centimetres from the corner"),
    "metres with no clocks": ([no_clocks, placed(0.3048)], "metres"),
    "milliseconds": ([wrong.MILLISECONDS], "milliseconds"),
    "milliseconds with no clocks": ([no_clocks, wrong.MILLISECONDS], "milliseconds"),
    "frame numbers": ([wrong.FRAME_NUMBERS], "25 to the second"),
    "height in metres": ([placed(height=0.3048)], "height is read as metres"),
    "height in inches": ([placed(height=12)], "height is read as inches"),
    "height in centimetres": ([placed(height=30.48)], "height is read as centimetres"),
    "height alone in feet": ([placed(0.3048, height=1)], "height is read as feet"),
    "sides swapped": ([wrong.sides_swapped], "swapped"),
    "all at once": ([wrong.METRES_FROM_A_CORNER, wrong.MILLISECONDS, wrong.sides_swapped], "metres.*milli"),
}


@pytest.mark.parametrize("kind", CONVERTED)
def test_where_one_reading_fits_every_frame_is_converted_and_none_gets_out_wrong(game, kind):
    changes, note = CONVERTED[kind]
    frames = changed(game.frames, *changes)
    live, recorded = fed(game.matchup, frames), as_a_file(game, frames)
    assert not any(live.faults)
    for found, notes in ((live.frames, [n.message for n in live.notes]), (recorded.frames, recorded.notes)):
        assert re.search(note, " ".join(sorted(notes, key=lambda text: "time" in text)))
        assert len(found) == len(frames)
        assert_same_frames(found[:1500], game.frames[:1500], fields=("ball", "xy"))


REFUSED = {
    "pixels": ([placed(10, (47, 25))], "coordinates"),
    "shares of the court": ([placed((1 / 94, 1 / 50), (47, 25), height=1)], "coordinates"),
    "axes swapped": ([wrong.turned], "coordinates"),
    "frame numbers with no clocks": ([no_clocks, wrong.FRAME_NUMBERS], "time_unit"),
    "eight times too fast": ([no_clocks, field("time", lambda time: time / 8)], "speed"),
    "a clock that counts up": ([wrong.CLOCK_UP], "clock"),
    "a clock in tenths": ([field("game_clock", lambda clock: clock * 10)], "time_unit"),
    "sides mixed": ([wrong.sides_mixed], "sides"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_otherwise_the_cause_is_named_within_30_s_of_play_and_the_feed_can_recover(game, kind):
    changes, code = REFUSED[kind]
    half = len(game.frames) // 2
    frames = changed(game.frames, *changes)
    with pytest.raises(NotBasketball) as refusal:
        as_a_file(game, frames)
    assert refusal.value.fault.code == code

    bad = fed(game.matchup, frames)
    assert bad.fault.code == code
    since = bad.faults.index(code)
    assert seconds_of_play(game.frames, since * RATE) < 30
    assert set(bad.faults[since:]) == {code}
    assert len(bad.frames) < (10 if kind == "axes swapped" else 3) * RATE  # a turned mid-court still fits

    mended = fed(game.matchup, joined([frames[:half], game.frames[half:]]))
    assert (mended.fault, mended.notes) == (None, ())
    assert seconds_of_play(game.frames[half:], mended.faults[half // RATE :].index(None) * RATE) < 15
    assert_same_frames(mended.frames[-500:], game.frames[-500:])


def test_x_from_a_baseline_stays_a_fault_while_play_is_at_the_end_that_fits(game):
    faults = fed(game.matchup, changed(game.frames, placed(1, (47, 0)))).faults
    assert faults.index("coordinates") < 60
    assert set(faults[faults.index("coordinates") :]) == {"coordinates"}


def test_a_feed_that_changes_its_unit_twice_loses_nothing(game):
    frames = game.frames
    found = fed(
        game.matchup, joined([frames[:700], changed(frames[700:2000], placed(0.3048)), frames[2000:]])
    )
    assert_same_frames(found.frames, frames)
    assert (any(found.faults), found.notes) == (False, ())


def test_a_file_with_a_bad_stretch_keeps_the_rest_and_says_so():
    game = invented(seconds=600)
    frames = game.frames
    found = as_a_file(game, joined([frames[:700], changed(frames[700:1700], placed(5)), frames[1700:]]))
    assert 1000 <= found.dropped["not_basketball"] < 1400
    assert np.nanmax(np.abs(found.frames.records["xy"])) < 55
    assert "frames were left out" in found.notes[0]


@pytest.mark.parametrize("change", [wrong.folded, wrong.toward_one_basket])
def test_play_at_one_basket_is_refused(change):
    game = invented(seconds=300)
    frames = changed(game.frames, change)
    assert fed(game.matchup, frames).fault.code == "one_basket"
    with pytest.raises(NotBasketball, match="one basket"):
        as_a_file(game, frames)


@pytest.mark.parametrize("change", [wrong.folded, wrong.toward_one_basket])
def test_play_at_one_basket_is_named_when_the_ball_first_changes_ends(game, change):
    half = len(game.frames) // 2
    live = fed(game.matchup, joined([changed(game.frames[:half], change), game.frames[half:]]))
    assert seconds_of_play(game.frames, live.faults.index("one_basket") * RATE) < 30
    assert live.fault is None


def test_cuts_do_not_hide_that_play_stays_at_one_basket():
    game = invented(seconds=600)
    frames = changed(game.frames, wrong.folded)
    at_the_basket = np.nanmax(frames.records["xy"][..., 0], axis=(1, 2)) < -5
    assert fed(game.matchup, Frames(frames.records[at_the_basket], frames.lineups)).fault.code == "one_basket"


@pytest.mark.parametrize("times", [1 / 3, 4])
def test_a_game_at_the_wrong_speed_is_refused(times):
    game = invented(seconds=300)
    with pytest.raises(NotBasketball, match="faster than" if times < 1 else "too slowly"):
        as_a_file(game, changed(game.frames, no_clocks, field("time", lambda time: time * times)))


def test_a_scale_that_is_a_sixth_off_is_refused():
    game = invented(seconds=600)
    frames = changed(game.frames, placed(10 / 12, (47, 25), height=1), placed(1, (-47, -25)))
    assert "coordinates" in fed(game.matchup, frames).faults
    with pytest.raises(NotBasketball):
        as_a_file(game, frames)


@pytest.mark.parametrize(
    "height", [lambda z: np.nan, lambda z: 0, lambda z: 50, lambda z: z / 100, lambda z: z * 1000]
)
def test_a_ball_with_no_height_is_no_refusal(game, height):
    frames = changed(game.frames)
    frames.records["ball"][:, 2] = height(frames.records["ball"][:, 2])
    live, recorded = fed(game.matchup, frames), as_a_file(game, frames)
    assert not any(live.faults)
    assert [note.message for note in live.notes] == list(recorded.notes)
    assert "shots are unknown" in recorded.notes[0]
    for found in (live.frames, recorded.frames):
        assert_same_frames(found, game.frames, fields=("xy",))
        assert np.isnan(found.records["ball"][:, 2]).all()


def test_a_ball_that_is_never_seen_is_named(game):
    frames = changed(game.frames, field("ball", lambda ball: np.nan))
    assert [note.code for note in fed(game.matchup, frames).notes] == ["ball"]
    assert "ball is not seen" in as_a_file(game, frames).notes[0]


@pytest.mark.parametrize(
    ("name", "code", "reading", "within"),
    [
        ("shot_clock", "shot_clock", lambda clock: 24 - clock, 5),
        ("shot_clock", "shot_clock", lambda clock: clock * 1000, 5),
        ("shot_clock", "shot_clock", lambda clock: 0, 30),
        ("game_clock", "clock", lambda clock: 0, 30),
    ],
    ids=["counts up", "milliseconds", "always 0", "game clock always 0"],
)
def test_a_clock_that_tells_nothing_is_unknown(game, name, code, reading, within):
    frames = changed(game.frames, field(name, reading))
    live = fed(game.matchup, frames)
    assert ([note.code for note in live.notes], len(live.frames)) == ([code], len(frames))
    assert np.isnan(live.frames.records[name][within * RATE :]).all()
    assert np.isnan(as_a_file(game, frames).frames.records[name]).all()


def test_a_clock_that_counts_up_through_a_whole_period_of_a_file_is_turned():
    game = invented(seconds=1500)
    found = as_a_file(game, changed(game.frames, wrong.CLOCK_UP))
    assert_same_frames(found.frames, game.frames, fields=("game_clock",))
    assert "counts up" in found.notes[0]


@pytest.mark.parametrize(
    ("court", "declared", "changes", "within"),
    [
        ("nba", "fiba", [], 30),
        ("fiba", "nba", [], 60),
        ("fiba", "nba", [field("score", lambda score: -1)], 120),
        ("nba", "fiba", [no_clocks], 240),
    ],
)
def test_the_wrong_court_is_a_fault_live_and_put_right_in_a_file(court, declared, changes, within):
    game = invented(court, 600)
    game = replace(game, matchup=msgspec.structs.replace(game.matchup, court=declared))
    frames = changed(game.frames, *changes)
    assert fed(game.matchup, frames).faults.index("court") < within
    found = as_a_file(game, frames)
    assert found.matchup.court == court
    assert_same_frames(found.frames[:100], frames[:100])


def test_short_periods_are_named_at_once_and_the_hoops_settle_the_court():
    for court, last_word in (("fiba", "court"), ("nba", None)):
        game = invented(court)
        matchup = msgspec.structs.replace(game.matchup, court="nba")
        frames = changed(game.frames, field("game_clock", lambda clock: clock - clock[0] + 600))
        assert [note.code for note in fed(matchup, frames[: 5 * RATE]).notes] == ["court"]
        live = fed(matchup, frames)
        assert (set(live.faults), live.notes) == ({None, last_word}, ())
        assert as_a_file(replace(game, matchup=matchup), frames).matchup.court == court


def test_long_periods_on_a_fiba_court_are_believed_once_its_hoops_are_seen():
    game = invented("fiba")
    frames = changed(game.frames, field("game_clock", lambda clock: clock + 600))
    assert fed(game.matchup, frames).fault is None
    assert as_a_file(game, frames).matchup.court == "fiba"


@pytest.mark.parametrize("court", ["nba", "fiba"])
@pytest.mark.parametrize(
    "changes",
    [[], [no_clocks], [no_clocks, wrong.with_benches], [wrong.noisy]],
    ids=["clean", "no clocks", "benches", "noisy"],
)
def test_a_good_feed_passes_untouched_and_at_once(court, changes):
    game = invented(court, 600)
    frames, check, waits, passed = changed(game.frames, *changes), BasketballCheck(game.matchup), [], []
    for count in range(1, len(frames) + 1):
        passed += [run.records.tobytes() for run in check.feed(frames[count - 1 : count])]
        waits.append(count - len(passed))
    assert b"".join(passed) == frames.records.tobytes()
    assert (check.fault, check.notes) == (None, ())
    assert as_a_file(game, frames).notes == ()
    assert max(waits) <= 3 * RATE
    assert np.mean(np.array(waits) > 0) < 0.01


@pytest.mark.parametrize("rate", [2, 60, 100])
def test_any_frame_rate_passes(rate):
    game = synthetic_game(seconds=90, rate=rate).game
    live = fed(game.matchup, game.frames)
    assert (any(live.faults), live.notes, len(live.frames)) == (False, (), len(game.frames))


@pytest.mark.parametrize("change", [placed(0.3048), wrong.METRES_FROM_A_CORNER])
def test_metres_are_converted_with_the_benches_in_the_frames(change):
    frames = changed(invented().frames, no_clocks, wrong.with_benches)
    assert_same_frames(fed(invented().matchup, changed(frames, change)).frames, frames)


def idle(frames, spots, game_clock, seconds=240):
    """The teams milling about two spots, and the ball with one of them."""
    records = np.repeat(frames.records[:1], seconds * RATE)
    random, clock = np.random.default_rng(0), np.arange(len(records)) / RATE
    phases, offsets = random.uniform(0, 7, (2, 5, 2)), random.uniform(-3, 3, (2, 5, 2))
    records["xy"][:, :, :5] = (
        np.array(spots)[:, None] + offsets + 2 * np.sin(clock[:, None, None, None] + phases)
    )
    records["ball"][:, :2], records["ball"][:, 2] = records["xy"][:, 0, 0], 1
    records["time"], records["game_clock"], records["shot_clock"] = clock, game_clock(clock), np.nan
    return Frames(records, frames.lineups)


@pytest.mark.parametrize("game_clock", [lambda t: 900 - t, lambda t: np.nan, lambda t: 600, lambda t: t])
@pytest.mark.parametrize(
    "spots",
    [[(-35, 0), (35, 0)], [(-18, 29), (18, 29)], [(70, 60), (70, 80)]],
    ids=["warm-up", "benches", "locker rooms"],
)
def test_nothing_is_made_of_what_happens_outside_play(spots, game_clock):
    game = invented("fiba")
    before, pause = game.frames[:1000], idle(game.frames, spots, game_clock)
    frames = joined([pause, before, pause, game.frames[1000:]])
    frames.records["time"] = np.arange(len(frames)) / RATE
    live, recorded = fed(game.matchup, frames), as_a_file(game, frames)
    assert (any(live.faults), live.notes, recorded.notes) == (False, (), ())
    assert len(live.frames) == len(recorded.frames) == len(frames)


@pytest.mark.parametrize("chunk", [1, 7, 400, 10_000])
def test_chunks_and_takeovers_change_nothing(chunk):
    game = invented()
    parts = [[wrong.METRES_FROM_A_CORNER], [placed(5)], [wrong.sides_swapped], [placed(height=0)]]
    frames = joined([changed(game.frames[900 * n : 900 * (n + 1)], *part) for n, part in enumerate(parts)])
    expected, found = fed(game.matchup, frames), fed(game.matchup, frames, chunk, takeovers=chunk > 1)
    assert 2500 < len(expected.frames) <= 2700
    assert_same_frames(found.frames, expected.frames, within=0)
    assert (found.fault, found.notes) == (expected.fault, expected.notes)


def test_a_snapshot_of_something_else_is_declined():
    assert not BasketballCheck(invented().matchup).restore(b"")
    assert not BasketballCheck(invented().matchup).restore(
        BasketballCheck(invented("fiba").matchup).snapshot()
    )


def test_real_games_do_not_trip_it(real_data):
    # Among them the closest calls: a ball that misses the rim by feet, and a clock at half speed.
    names = ["thinned/0021500048.7z", "thinned/0021500145.7z", "first_quarters/0021500533.parquet"]
    names += ["first_quarters/0021500090.parquet"]  # its shot clock sticks
    for name in (*names, "first_quarters/0021500324.parquet", "possessions/2015030907.parquet"):
        game = read_game(real_data / name)
        live = fed(game.matchup, game.frames)
        assert (game.notes, any(live.faults), live.notes, len(live.frames)) == (
            (),
            False,
            (),
            len(game.frames),
        )


def test_the_live_check_needs_no_polars():
    code = "import sys, weakside.feeds.basketball.check; print('polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
