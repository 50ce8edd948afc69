"""`weakside train`: from games and logs to a model folder, laid out like the shipped one."""

import shutil
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from weakside.engine.errors import WeaksideError
from weakside.engine.models.sets import MANIFEST, SETS, SHIPPED, load_models
from weakside.feeds import read_players
from weakside.training.advice.train import train as train_advice
from weakside.training.corpus import FULL_RATE, Corpus, gather
from weakside.training.eav.cards import check_cards, write_cards
from weakside.training.eav.sets import train as train_sets
from weakside.training.reading.fit import train as train_reading
from weakside.training.value.players import read_ratings
from weakside.training.value.ticks import labelled_ticks
from weakside.training.value.train import train as train_value

# The folders that each model writes, in the order of training: each learns from what the one before sees.
FOLDERS = {"reading": ("reading",), "eav": SETS, "value": ("value",), "advice": ("advice",)}
PLAYERS_FILE = "players.csv"
SKIPS_SHOWN = 10


def census(corpus: Corpus) -> str:
    train, validation, test = (len(corpus.select(split)) for split in ("train", "validation", "test"))
    return f"{len(corpus.stored)} games: {train} to train on, {validation} to validate, {test} to test"


def retrain(
    model: str,
    data: list[Path],
    out: Path,
    *,
    pbp: Path | None = None,
    players: Path | None = None,
    cards: Path | None = None,
    seed: int = 0,
    ratings: Path | None = None,
    nbnet: bool = False,
) -> None:
    """Train one of `FOLDERS`, or `all`. The rest of `out` is kept, or filled in from the shipped models.

    Nothing in `out` changes until all training has succeeded.
    """
    started = time.monotonic()

    def say(news: str) -> None:
        minutes, seconds = divmod(round(time.monotonic() - started), 60)
        print(f"{minutes:2}:{seconds:02}  {news}", flush=True)

    models = list(FOLDERS) if model == "all" else [model]
    cards = cards or out / "cards"
    if "eav" in models:
        check_cards(cards)
    players = players or next((path / PLAYERS_FILE for path in data if (path / PLAYERS_FILE).is_file()), None)
    roster = read_players(players) if players else {}
    say(
        f"Shooters from {players}"
        if players
        else "No players file: the nets cannot learn that shooters differ"
    )
    rated = read_ratings(ratings) if ratings else None
    torch.set_num_threads(1)  # so that a seed gives the same weights on any number of cores
    out.mkdir(parents=True, exist_ok=True)
    # Beside the result, because the system's temporary folder may be held in memory.
    with TemporaryDirectory(prefix=".training-", dir=out) as work:
        corpus = gather(data, Path(work), pbp, roster)
        say(census(corpus))
        for reason in corpus.skipped[:SKIPS_SHOWN]:
            say(f"Skipped: {reason}")
        if len(corpus.skipped) > SKIPS_SHOWN:
            say(f"Skipped {len(corpus.skipped) - SKIPS_SHOWN} more")
        if not corpus.select("train", min_rate=FULL_RATE):
            raise WeaksideError(
                f"no game tracked at {FULL_RATE:g} Hz or more falls in the training split, which takes "
                "seven games in ten by their ids: give more games"
            )
        staged = Path(work) / "models"
        trained = [folder for name in models for folder in FOLDERS[name]]
        for folder in (folder for folders in FOLDERS.values() for folder in folders if folder not in trained):
            source = out if (out / folder / MANIFEST).is_file() else SHIPPED
            if (source / folder).is_dir():
                shutil.copytree(source / folder, staged / folder, copy_function=shutil.copyfile)
        if "reading" in models:
            say("Fitting the tracker's classifiers")
            train_reading(partial(corpus.recordings, min_rate=FULL_RATE), staged / "reading", seed)
        if models != ["reading"]:
            corpus.track(staged / "reading")
        if "eav" in models:
            train_sets(corpus, staged, seed, say)
        corpus.shooter_types = load_models(staged).shooter_types
        # A new value net voids the advice's tests, so they are run again where there are games for that.
        if model == "value" and corpus.select("test", min_rate=FULL_RATE):
            models.append("advice")
        if "value" in models or "advice" in models:
            say("Describing and labelling every tick")
            ticks = labelled_ticks(corpus, load_models(staged), seed)
        if "value" in models:
            train_value(corpus, ticks, staged / "value", seed, say, rated)
        if "advice" in models:
            say("Fitting and judging the advice")
            train_advice(corpus, ticks, staged / "advice", seed, nbnet)
        shutil.copytree(staged, out, dirs_exist_ok=True, copy_function=shutil.copyfile)
    if "eav" in models:
        write_cards(out, cards)
    say(f"Done: use them with --models {out}")
