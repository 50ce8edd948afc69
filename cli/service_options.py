"""Options of the commands that talk to a running service."""

from typing import Annotated

import typer

DEFAULT_URL = "ws://127.0.0.1:8000"

Url = Annotated[str, typer.Option(envvar="WEAKSIDE_URL", metavar="URL", help="The service.")]
Token = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar=["WEAKSIDE_TOKEN", "WEAKSIDE_FEED_TOKEN"],
        metavar="TOKEN",
        help="The service's feed token, if it has one.",
    ),
]
