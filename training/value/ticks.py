"""From tracked games to the rows that the value net learns from: a state and its labels for every tick."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray

from weakside.engine.errors import WeaksideError
from weakside.engine.measures import Measures, ask_odds
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.value import ACTS_WITHIN, TAKEN_WITHIN, Aftermath
from weakside.kernels.records import LOST_BALL, NOBODY, ON_COURT, PASS, SHOT, TICK
from weakside.kernels.value.record import FIRST_PASS, HOLD, SHOOT, STATE_SIZE
from weakside.training.corpus import FULL_RATE, Corpus, TrackedGame
from weakside.training.eav.default import RELEASE_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, SHOT_PENALTY, signed_net
from weakside.training.eav.fit import predict
from weakside.training.eav.rows import bad_passes, shot_rows
from weakside.training.eav.sets import LOW_RATE_WEIGHT
from weakside.training.split import split_of
from weakside.training.value.endings import (
    UNKNOWN,
    Indexes,
    aftermath_of,
    ending_at,
    endings_of,
    luck_free,
)
from weakside.training.value.moments import Moment, Observer
from weakside.training.value.states import States

NO_ACTION = -1
FOLDS = 5


@dataclass(frozen=True)
class GameTicks:
    states: NDArray[np.float16]
    labels: pl.DataFrame
    endings: pl.DataFrame
    shots: pl.DataFrame  # the shot net's rows


@dataclass(frozen=True)
class Ticks:
    """`labels` has a row for each of `states`, in order of play. Ticks whose ending is unknown are left out.

    `points` and `luck_free` are what the possession still brought. `action` is what the handler did at once,
    and `option` his shot (0) or the teammate (1 to 4) if he soon took one. `step` and `jump` count the rows
    to the attack's next tick, and to its first after the action; 0 is its end. A `Moment`'s fields are there.
    """

    states: States
    labels: pl.DataFrame
    endings: pl.DataFrame
    aftermath: Aftermath

    def where(self, condition: pl.Expr) -> "Ticks":
        """`condition` must keep whole attacks."""
        kept = self.labels.select(condition).to_series()
        return replace(self, states=self.states.where(kept.to_numpy()), labels=self.labels.filter(kept))


def states_of(game: TrackedGame, odds: ModelSet) -> NDArray[np.float16]:
    """What the engine would tell the value net at each tick."""
    measures, states = (
        Measures(game.matchup.court, odds, game.players),
        [np.zeros((0, STATE_SIZE), np.float16)],
    )
    for batch, count in measures.batches(game.readings, game.scenes):
        ask_odds(batch, count, odds)
        measures.describe(batch, 0, count)
        ticks = batch.readings["kind"][:count] == TICK
        states.append(batch.fields["states"]["matrix"][:count][ticks].astype(np.float16))
    return np.concatenate(states)


def choices_of(game: TrackedGame, ticks: Indexes) -> tuple[Indexes, NDArray[np.float64]]:
    """For each tick, the option with which its touch ended, or NO_ACTION, and the seconds until then."""
    readings, scenes, kinds = game.readings, game.scenes, game.readings["kind"]
    lost = bad_passes(
        game, np.flatnonzero(np.isin(kinds, (PASS, LOST_BALL)) & (readings["target"] != NOBODY))
    )
    releases = np.union1d(np.flatnonzero(np.isin(kinds, (PASS, SHOT))), lost)
    slot = np.where(readings["success"], readings["receiver"], readings["target"])[releases]
    option = np.full(scenes["touch"].max(initial=0) + 1, NO_ACTION)
    when = np.full(len(option), np.inf)
    touches = scenes["touch"][releases]
    option[touches] = np.where(kinds[releases] == SHOT, 0, slot + (slot < scenes["handler"][releases]))
    when[touches] = scenes["elapsed"][releases]
    return option[scenes["touch"][ticks]], when[scenes["touch"][ticks]] - scenes["elapsed"][ticks]


def labels_of(game: TrackedGame, endings: pl.DataFrame) -> pl.DataFrame:
    ticks = np.flatnonzero(game.readings["kind"] == TICK)
    scenes, rows, ending = game.scenes[ticks], np.arange(len(ticks)), ending_at(game, endings)
    elapsed, held = scenes["elapsed"], scenes["handler"] != NOBODY
    moments = Observer().moments(game.readings, game.scenes)[ticks]
    option, wait = choices_of(game, ticks)
    # The tracker needs a moment to see that the ball has gone; by then there is nothing to decide.
    deciding = held & (wait >= 0) & (scenes["player"][:, :, ON_COURT - 1] != NOBODY).all(1)
    action = np.where(wait < ACTS_WITHIN, np.where(option == 0, SHOOT, FIRST_PASS + option - 1), HOLD)

    def steps_to(later: Indexes) -> Indexes:
        later = np.minimum(later, len(rows) - 1)
        return np.where((ending[later] == ending) & (ending >= 0), later - rows, 0)

    next_touch = np.append(np.flatnonzero(np.diff(scenes["touch"])) + 1, len(rows))
    after_pass = next_touch[np.searchsorted(next_touch, rows, side="right")]
    after = np.where(action == HOLD, np.searchsorted(elapsed, elapsed + ACTS_WITHIN - 0.1), after_pass)
    return pl.DataFrame(
        {
            "reading": ticks,
            "time": scenes["time"].copy(),
            "game_clock": scenes["game_clock"].copy(),
            **{name: moments[name].copy() for name in Moment._fields},
            "held": held,
            "ending": ending,
            "action": np.where(deciding, action, NO_ACTION),
            "option": np.where(deciding & (wait < TAKEN_WITHIN), option, NO_ACTION),
            "step": steps_to(rows + 1),
            "jump": np.where(action == SHOOT, 0, steps_to(after)),
        }
    ).with_columns(game_id=pl.lit(game.id), split=pl.lit(split_of(game.id)), full_rate=game.rate >= FULL_RATE)


def ticks_of(game: TrackedGame, odds: ModelSet) -> GameTicks:
    endings = endings_of(game).with_row_index("ending")
    return GameTicks(
        states_of(game, odds),
        labels_of(game, endings),
        endings.with_columns(
            pl.col("ending").cast(int), game_id=pl.lit(game.id), split=pl.lit(split_of(game.id))
        ),
        shot_rows(game),
    )


def unseen_odds(shots: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Each shot's `p_make`, by a shot net that never saw its game, nor any outside the training split."""
    shots = shots.with_columns(
        weight=pl.when(pl.col("rate") >= FULL_RATE).then(1.0).otherwise(LOW_RATE_WEIGHT),
        fold=pl.when(split="train").then(pl.col("game_id").rank("dense") % FOLDS).otherwise(FOLDS),
    )
    for (fold,), unseen in shots.group_by("fold", maintain_order=True):
        known = shots.filter(pl.col("fold") != fold, split="train")
        if known.is_empty():
            raise WeaksideError("luck-free values need logged shots in two training games: give more games")
        net = signed_net(RELEASE_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, known, SHOT_PENALTY)
        yield unseen.select("game_id", "reading", "zone", "rim_distance", p_make=predict(net, unseen))


def labelled(games: Iterable[GameTicks], seed: int) -> Ticks:
    packed, tables = bytearray(), []  # which grows in place, where joining arrays would hold them twice
    for game in games:
        packed += game.states.tobytes()
        tables.append((game.labels, game.endings, game.shots))
    labels, endings, shots = map(pl.concat, zip(*tables, strict=True))
    del tables
    torch.manual_seed(seed)
    odds = pl.concat(unseen_odds(shots))
    endings = endings.join(odds, ["game_id", "reading"], "left", maintain_order="left")
    known = pl.col("split") == "train"
    aftermath = aftermath_of(endings.filter(known))
    endings = endings.with_columns(luck_free=luck_free(endings, aftermath, known))
    labels = labels.join(
        endings.select("game_id", "ending", "points", "luck_free"),
        ["game_id", "ending"],
        "left",
        maintain_order="left",
    )
    results = (pl.col(name).fill_null(0).cast(pl.Float32) for name in ("points", "luck_free"))
    states = States(np.frombuffer(packed, np.float16).reshape(-1, STATE_SIZE), np.arange(len(labels)))
    return Ticks(states, labels.with_columns(results), endings, aftermath).where(pl.col("ending") != UNKNOWN)


def labelled_ticks(corpus: Corpus, odds: ModelSet, seed: int) -> Ticks:
    return labelled((ticks_of(game, odds) for game in corpus.games()), seed)
