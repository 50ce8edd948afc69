"""`weakside train value`: fit the value net, judge it on held-out games, and write its folder."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import torch

from weakside.engine.models.sets import MANIFEST, ModelSet
from weakside.engine.models.value import VALUE_NET, ValueManifest, ValueModels
from weakside.kernels.value.record import STATE_VERSION
from weakside.training.corpus import FULL_RATE, Corpus, TrackedGame
from weakside.training.eav.scores import Figures
from weakside.training.eav.sets import write_json
from weakside.training.export import export_onnx
from weakside.training.value.fit import fit_value
from weakside.training.value.holes import UNFITTED, fit_holes, hole_figures, hole_rows
from weakside.training.value.judge import OUTCOMES, value_figures
from weakside.training.value.opportunities import opportunity_figures, opportunity_rows
from weakside.training.value.played import played
from weakside.training.value.players import player_figures, player_rows
from weakside.training.value.ticks import Ticks

EXPORT_CHECK_ROWS = 500
HOLE_GAMES = 30  # enough for a dozen weights
FEWEST_GAMES = 40  # for points added: with fewer, hardly anyone has enough touches in both halves


def write_net(ticks: Ticks, folder: Path, seed: int) -> ValueModels:
    folder.mkdir(parents=True, exist_ok=True)
    states = {"state": torch.from_numpy(ticks.states[:EXPORT_CHECK_ROWS])}
    export_onnx(fit_value(ticks, seed), states, ["values"], folder / VALUE_NET)
    notes = {"seed": seed, "games": ticks.labels["game_id"].n_unique(), "ticks": len(ticks.labels)}
    manifest = ValueManifest(
        state_version=STATE_VERSION, aftermath=ticks.aftermath, holes=UNFITTED, training=notes
    )
    write_json(manifest, folder / MANIFEST)
    return ValueModels(folder)


def with_outcomes(tables: Iterable[pl.DataFrame], ticks: Ticks) -> pl.DataFrame:
    outcomes = ticks.labels.select("game_id", "reading", *OUTCOMES)
    return pl.concat(tables).join(outcomes, ["game_id", "reading"], maintain_order="left")


def judged(games: Iterable[TrackedGame], known: Ticks, unseen: Ticks, value: ValueModels) -> Figures:
    holes, found = zip(
        *(
            (hole_rows(each, value.odds), opportunity_rows(each))
            for each in (played(game, value) for game in games)
        ),
        strict=True,
    )
    return value_figures(known, unseen, unseen.states.scored(value.net)) | {
        "opportunities": opportunity_figures(with_outcomes(found, unseen), len(unseen.labels)),
        "holes": hole_figures(with_outcomes(holes, unseen)),
    }


def points_added(corpus: Corpus, ticks: Ticks, odds: ModelSet, seed: int) -> pl.DataFrame:
    """Every game's players. Odd games are valued by a net fitted to the even ones, and the reverse."""
    ids, tables = sorted(game.id for game in corpus.select()), []
    for half in range(2):
        own = set(ids[half::2])
        with TemporaryDirectory() as folder:
            value = write_net(ticks.where(~pl.col("game_id").is_in(own)), Path(folder), seed)
        value.odds = odds
        games = (game for game in corpus.games() if game.id in own)
        tables += [player_rows(played(game, value)).with_columns(half=half) for game in games]
    return pl.concat(tables)


def train(
    corpus: Corpus,
    ticks: Ticks,
    out: Path,
    seed: int,
    say: Callable[[str], None],
    ratings: dict[str, float] | None = None,
) -> None:
    """`ticks` are the corpus's. `ratings`, by player, are only compared with points added."""
    known, unseen = (
        ticks.where(pl.col("split") != "test"),
        ticks.where((pl.col("split") == "test") & pl.col("full_rate")),
    )
    say(f"Fitting the value net on {len(known.labels):,} ticks")
    value = write_net(known, out, seed)
    manifest, games = value.manifest, islice(corpus.games("train", min_rate=FULL_RATE), HOLE_GAMES)
    holes = (hole_rows(played(game, value), value.odds) for game in games)
    value.weigh_holes(fit_holes(with_outcomes(holes, known)))
    if unseen.labels.is_empty():
        say("No game falls in the test split, so it is not judged")
    else:
        say("Judging it on the test games")
        manifest.metrics = judged(corpus.games("test", min_rate=FULL_RATE), known, unseen, value)
    del known, unseen  # a season's take gigabytes
    if len(corpus.stored) >= FEWEST_GAMES:
        say("Checking points added, between odd and even games")
        manifest.metrics["points_added"] = player_figures(
            points_added(corpus, ticks, value.odds, seed), ratings
        )
    write_json(manifest, out / MANIFEST)
