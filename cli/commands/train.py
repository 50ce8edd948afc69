from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from weakside.cli import options
from weakside.cli.progress import progress_bar

app = typer.Typer()

MODELS = (
    "reading (the tracker), eav (pass and shot nets and value maps, of both sets), "
    "value (with the advice, which rests on it), advice, or all."
)


class Model(StrEnum):
    ALL = "all"
    READING = "reading"
    EAV = "eav"
    VALUE = "value"
    ADVICE = "advice"


@app.command()
def train(
    model: Annotated[Model, typer.Argument(metavar="MODEL", help=MODELS)],
    data: Annotated[
        list[Path], typer.Argument(metavar="DATA...", help="Games, or folders of games and logs.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The model folder to write; use it as --models DIR.")
    ],
    pbp: Annotated[
        Path | None,
        typer.Option(metavar="FILE_OR_FOLDER", help="Play-by-play.", show_default="found in DATA"),
    ] = None,
    players: options.Players = None,
    cards: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the model cards go.", show_default="OUT/cards")
    ] = None,
    ratings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A CSV with player_id and raptor_offense, to check points added against."
        ),
    ] = None,
    nbnet: Annotated[
        bool, typer.Option("--nbnet", help="Also fit NBNet, to compare with the advice.")
    ] = False,
    seed: int = 0,
) -> None:
    """Train models on real games, and judge them on games that they never saw."""
    from importlib.util import find_spec

    from weakside.engine.errors import WeaksideError

    if not (find_spec("torch") and find_spec("onnx")):
        raise WeaksideError(
            "training needs torch and onnx: install them with `pip install 'weakside[train]'`"
        )

    from weakside.training.progress import PROGRESS
    from weakside.training.retrain import retrain

    with progress_bar() as progress:
        PROGRESS.set(progress)
        retrain(
            model, data, out, pbp=pbp, players=players, cards=cards, seed=seed, ratings=ratings, nbnet=nbnet
        )
