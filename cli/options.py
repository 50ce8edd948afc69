"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Models = Annotated[str, typer.Option(metavar="default|paper|DIR", help="The model set.")]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=3, help="The EAV that makes an opportunity.", show_default="the model set's"),
]
Players = Annotated[Path | None, typer.Option(metavar="FILE", help="Heights and shooting by zone.")]
