"""The classifiers' training rows: the tracker's own inputs, labelled from the scorer's log."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.play_by_play.join import (
    FREE_THROW_LAG,
    SHOT_LAG,
    STOPPED_CLOCK_SLACK,
    Entry,
    entries_of,
    match,
)
from weakside.engine.frames import Frames
from weakside.engine.tracker import Tracker
from weakside.feeds.game import Game
from weakside.kernels.records import NOBODY, Floats, Records
from weakside.kernels.tracker import arc_features, offense
from weakside.kernels.tracker.state import HAS_BALL, IS_MADE, IS_SHOOTER, IS_SHOT, IS_THREE
from weakside.training.reading.log_truth import LONGEST_LAG, logged_offense, logged_possessions

RESET_DELAY = 0.7  # s from a steal to the table's reset of the shot clock
UNBROKEN = 1.0  # s between ticks of one stretch of play
ARMS_REACH = 3.0  # ft


class Rows(NamedTuple):
    features: Floats
    labels: NDArray[np.bool_]


class Recorder(Tracker):
    """A tracker that keeps what its classifiers were asked."""

    def examples(self, game: Game) -> Records:
        self._out["keep_examples"] = True
        self._kept: list[Records] = []
        self.read(game.frames)
        self.finish()
        return np.concatenate(self._kept)

    def advance(self, frames: Frames, position: int) -> tuple[int, int]:
        progress = super().advance(frames, position)
        self._kept.append(self._out["examples"][0, : self._out["example_count"].item()].copy())
        return progress


def features_of(examples: Records) -> Floats:
    return examples["features"][:, : examples["feature_count"].max(initial=0)]


def offense_rows(game: Game, forest: Records) -> dict[int, Rows]:
    """The log lags by seconds, so each run of the shot clock is given whole to the team it mostly names.

    Between runs, as during a rebound, the label is who gets the ball next.
    """
    assert game.play_by_play is not None
    examples = Recorder(game.matchup, forest).examples(game)
    ticks = examples[examples["model"] == HAS_BALL]
    if not len(ticks):
        return {}
    features, time = features_of(ticks), ticks["time"]
    possessions = logged_possessions(entries_of(game.play_by_play), game.matchup)
    side = logged_offense(possessions, ticks["period"], ticks["game_clock"], LONGEST_LAG)
    lagging = logged_offense(possessions, ticks["period"], ticks["game_clock"], 0.0)
    started = time - features[:, offense.SINCE_SHOT_CLOCK_STARTED]
    breaks = np.diff(time, prepend=-np.inf) > UNBROKEN
    new_run = ~(np.abs(np.diff(started, prepend=np.nan)) < 0.05) | breaks
    for run in np.split(np.arange(len(ticks)), np.flatnonzero(new_run)[1:]):
        settled = lagging[run[time[run] >= min(time[run[0]] + LONGEST_LAG - 1, time[run[-1]])]]
        settled = settled[settled != NOBODY]
        if np.isnan(started[run[0]]) or not len(settled) or 0.2 < settled.mean() < 0.8:
            continue
        side[run] = round(settled.mean())
        tick = run[0] - 1
        while not breaks[tick + 1] and features[tick, offense.SHOT_CLOCK_RUNNING] == 0:
            side[tick] = side[run[0]]
            tick -= 1
        reset = time[tick]
        while not breaks[tick + 1] and reset - time[tick] < RESET_DELAY:
            side[tick] = side[run[0]]
            tick -= 1
    known = side != NOBODY
    return {HAS_BALL: Rows(features[known], (side == ticks["side"])[known])}


class Arc(NamedTuple):
    period: int
    start_clock: float
    team_id: str
    row: int
    unlikeliness: float
    throwers: dict[str, Floats]


def unlike_a_shot(features: Floats) -> NDArray[np.float64]:
    """A first guess, from which matching starts: a shot is thrown upward and comes near the rim."""
    nearest, rise = features[:, arc_features.NEAREST_TO_RIM], features[:, arc_features.RISE]
    return np.asarray(np.nan_to_num(np.minimum(nearest / 2, 4) + 3 * (rise < 2), nan=4))


def mismatch(arc: Arc, entry: Entry) -> float:
    thrower = arc.throwers.get(entry.player_id or "")
    if thrower is None:
        return arc.unlikeliness + ARMS_REACH / 2
    reach = np.nanmin([*thrower[arc_features.REACH_BEFORE_RELEASE], thrower[arc_features.LOB_REACH] + 2, 99])
    return arc.unlikeliness + min(max(0.0, float(reach) - ARMS_REACH / 2), 6.0)


def arc_rows(game: Game, forest: Records, shot_odds: Callable[[Floats], Floats] | None) -> dict[int, Rows]:
    """Each logged shot claims the arc that fits it best; the other arcs were not field goals."""
    assert game.play_by_play is not None
    recorder = Recorder(game.matchup, forest)
    examples = recorder.examples(game)
    examples = examples[np.isin(examples["model"], (IS_SHOT, IS_SHOOTER))]
    is_arc = examples["model"] == IS_SHOT
    if not is_arc.any():
        return {}
    features, thrower_features = features_of(examples[is_arc]), features_of(examples[~is_arc])
    unlikeliness = unlike_a_shot(features)
    if shot_odds is not None:
        unlikeliness = (unlikeliness + np.minimum(np.logaddexp(0, -shot_odds(features)), 6)) / 2
    teams = game.matchup.home.id, game.matchup.away.id
    arcs = [
        Arc(period, clock, teams[side], row, unlikeliness[row], {})
        for row, (period, clock, side) in enumerate(
            examples[is_arc][["period", "game_clock", "side"]].tolist()
        )
    ]
    owners = np.cumsum(is_arc)[~is_arc]
    for owner, code, thrower in zip(owners, examples["player"][~is_arc], thrower_features, strict=True):
        arcs[owner].throwers[recorder.players[code].id] = thrower

    entries = entries_of(game.play_by_play)
    stopped = features[:, arc_features.CLOCK_RUNNING] == 0
    last_free_throws = [entry for entry in entries if entry.detail == "last"]
    at_the_line = [
        arc for arc in arcs if stopped[arc.row] and arc.unlikeliness < 4 and from_the_line(features, arc)
    ]
    free_throws = match(at_the_line, last_free_throws, FREE_THROW_LAG, mismatch, STOPPED_CLOCK_SLACK)
    in_play = [arc for arc in arcs if not (stopped[arc.row] and from_the_line(features, arc))]
    shots = match(in_play, [entry for entry in entries if entry.kind == "shot"], SHOT_LAG, mismatch)
    is_shot = np.isin(np.arange(len(arcs)), [arc.row for arc, _ in shots])
    named = [(arc, entry) for arc, entry in shots if entry.player_id in arc.throwers]
    # A miss that is tipped in shares the tip's landing, and the tracker asks only about a flight's last shot.
    last = [
        pair
        for pair, after in zip(shots, [*shots[1:], None], strict=False)
        if not tipped(features, pair, after)
    ]
    return {
        IS_SHOT: Rows(features, is_shot),
        IS_MADE: rows_from([(features[arc.row], bool(entry.made)) for arc, entry in last + free_throws]),
        IS_SHOOTER: rows_from(
            [(thrower, id == entry.player_id) for arc, entry in named for id, thrower in arc.throwers.items()]
        ),
        IS_THREE: rows_from(
            [(arc.throwers[entry.player_id or ""], entry.value == 3) for arc, entry in named]
        ),
    }


def from_the_line(features: Floats, arc: Arc) -> bool:
    return bool(
        11 < features[arc.row, arc_features.RELEASE_DISTANCE] < 16
        and features[arc.row, arc_features.RISE] > 4
    )


def tipped(features: Floats, shot: tuple[Arc, Entry], after: tuple[Arc, Entry] | None) -> bool:
    if after is None or after[0].period != shot[0].period or shot[0].start_clock - after[0].start_clock > 4:
        return False
    waits = features[[shot[0].row, after[0].row], arc_features.SINCE_LANDING]
    return bool(waits[0] == waits[1]) and features[shot[0].row, arc_features.LATER_PEAK] > 0


def rows_from(pairs: Sequence[tuple[Floats, bool]]) -> Rows:
    return Rows(
        np.array([row for row, _ in pairs], np.float32), np.array([label for _, label in pairs], bool)
    )
