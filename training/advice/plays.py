"""From a tracked game to the decisions of its handlers and of its defenses. An episode is a possession."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from weakside.analysis.measures.double_windows import double_windows
from weakside.engine.models.advice import ACTIONS, HOLD, MATES, SHOOT, SHOOT_OR_PASS, STAY
from weakside.engine.models.advice_inputs import Observer
from weakside.engine.models.sets import ModelSet
from weakside.kernels.court import COURTS
from weakside.kernels.records import NOBODY, OFFENSE, PASS, SHOT, TICK, Floats
from weakside.training.advice.transitions import Transitions, steps_within
from weakside.training.corpus import TrackedGame

Indexes = NDArray[np.intp]
FIRST_PASS = ACTIONS[SHOOT_OR_PASS] - MATES
UNFINISHED = (None, "cut")  # the log has no ending for such a possession, so its points are unknown


class Plays:
    """The decisions of one game, at the instants and with the features of the live engine."""

    def __init__(self, game: TrackedGame, odds: ModelSet) -> None:
        self.game = game
        self._observer = Observer(game.matchup.court, odds)
        self._moments = self._observer.moments(game.readings, game.scenes)
        self._kinds = game.readings["kind"]
        possession = game.scenes["possession"]
        points = np.full(possession.max(initial=0) + 1, np.nan, np.float32)
        for number, result in game.links.possessions.items():
            points[number] = np.nan if result.outcome in UNFINISHED else result.points
        self._points = points[possession]

    def shooting(self) -> tuple[Transitions, Indexes]:
        """The handlers' decisions, and the reading of each.

        A shot is two rows: the last decision point before it, which is served, and its true release.
        """
        scenes, readings, kinds = self.game.scenes, self.game.readings, self._kinds
        touch, elapsed = scenes["touch"], scenes["elapsed"]
        ending = np.full(touch.max(initial=0) + 1, HOLD)
        release = np.full(len(ending), np.inf)
        target = np.where(readings["success"], readings["receiver"], readings["target"])
        for kind, action in ((PASS, FIRST_PASS + mate_of(target, scenes["handler"])), (SHOT, SHOOT)):
            thrown = kinds == kind
            ending[touch[thrown]] = np.broadcast_to(action, thrown.shape)[thrown]
            release[touch[thrown]] = elapsed[thrown]
        # The tracker needs a moment to see that the ball has gone; by then there is nothing to decide.
        rows = np.flatnonzero(
            self._moments["decides"] & (elapsed <= release[touch]) & ~np.isnan(self._points)
        )
        rows = rows[np.lexsort((kinds[rows] == SHOT, elapsed[rows], scenes["possession"][rows]))]
        released = kinds[rows] == SHOT
        # A tip-in is gone before any tick, so its release is its only decision point.
        served = ~released | (np.diff(touch[rows], prepend=-1) != 0)
        goes_on = steps_within(touch[rows], served) > 0
        return self._transitions(rows, np.where(goes_on, HOLD, ending[touch[rows]]), served, 1), rows

    def doubling(self) -> tuple[Transitions, Indexes]:
        """The defense's decisions, once a second in the half court, and the reading of each."""
        ticks = np.flatnonzero((self._kinds == TICK) & ~np.isnan(self._points))
        moments = self._moments[ticks]
        windows = double_windows(
            pl.LazyFrame(
                {
                    "row": ticks,
                    "possession": self.game.scenes["possession"][ticks],
                    "time": moments["elapsed"].copy(),
                    "handler_id": moments["handler"].copy(),
                    "due": moments["defends"].copy(),
                    "doubling_open_player_id": pl.Series(moments["open"].copy()).replace(NOBODY, None),
                }
            ).with_columns(game_id=0)
        ).collect()
        rows, left = (
            windows["row"].to_numpy(),
            windows["doubling_open_player_id"].fill_null(NOBODY).to_numpy(),
        )
        action = np.where(left == NOBODY, STAY, 1 + mate_of(left, self._moments["handler"][rows]))
        return self._transitions(rows, action, np.ones(len(rows), bool), -1), rows

    def shots(self, rows: Indexes) -> pl.DataFrame:
        """Each shot among the `rows` of `shooting`: where it left from and, if the log has it, its result."""
        game, at = self.game, np.flatnonzero(self._kinds[rows] == SHOT)
        scenes, readings = game.scenes[rows[at]], game.readings[rows[at]]
        xy = scenes["xy"][np.arange(len(at)), OFFENSE, scenes["handler"]]
        entries = [game.links.shots.get(id) for id in np.cumsum(self._kinds == SHOT)[rows[at]].tolist()]
        had_tick = game.scenes["touch"][rows[np.maximum(at - 1, 0)]] == scenes["touch"]
        return pl.DataFrame(
            {
                "release": at,
                "last_tick": np.maximum(at - had_tick, 0),
                "distance": np.hypot(xy[:, 0] + COURTS[game.matchup.court].hoop_x, xy[:, 1]),
                "made_tracked": readings["success"].copy(),
                "made": pl.Series([entry and entry.made for entry in entries], dtype=pl.Boolean),
                "value": pl.Series([entry and entry.value for entry in entries], dtype=pl.Int64),
            }
        )

    def _transitions(
        self, rows: Indexes, action: Indexes, served: NDArray[np.bool_], sign: int
    ) -> Transitions:
        step = steps_within(self.game.scenes["possession"][rows], served)
        names = np.full(len(rows), self.game.id)
        return Transitions(
            self._states(rows), action.astype(np.intp), step, sign * self._points[rows], served, names
        )

    def _states(self, rows: Indexes) -> Floats:
        scenes, profiles = self.game.scenes, self.game.profiles
        options = self._observer.options(scenes, rows, profiles)
        return self._observer.states(scenes, self._moments, rows, options, profiles)


def mate_of(slot: NDArray[np.integer], handler: NDArray[np.integer]) -> Indexes:
    """A slot's place among the handler's four teammates."""
    return np.asarray(slot - (slot > handler), np.intp)
