import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from weakside.cli.options import Models, Players, Threshold

app = typer.Typer()
FROM_ENVIRONMENT = {"auto_envvar_prefix": "WEAKSIDE"}


def _option(text: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, **more)


@app.command(
    "demo", context_settings=FROM_ENVIRONMENT, help="Serve, with a synthetic game playing in real time."
)
@app.command("serve", context_settings=FROM_ENVIRONMENT)
def serve(
    context: typer.Context,
    host: Annotated[str, _option("Any address but loopback turns tokens on.", "ADDRESS")] = "127.0.0.1",
    port: Annotated[int, _option("0 takes a free one.", min=0, max=65_535)] = 8000,
    data_dir: Annotated[
        Path | None,
        _option("Where games are kept.", "DIR", show_default="your user data folder; for demo, nowhere"),
    ] = None,
    redis_url: Annotated[str | None, _option("Keep games in Redis, which replicas share.", "URL")] = None,
    fsync: Annotated[bool, _option("With SQLite, wait for the disk before each ack.")] = False,
    retention_days: Annotated[
        float | None, _option("Delete games this long after their last frame.", "DAYS", show_default="never")
    ] = None,
    models: Models = "default",
    threshold: Threshold = None,
    players: Players = None,
    feed_token: Annotated[str | None, _option("Feeds, loads and deletes games.", "TOKEN")] = None,
    view_token: Annotated[str | None, _option("Watches them.", "TOKEN")] = None,
    tls_cert: Annotated[Path | None, _option("Serve https with this certificate chain.", "PEM")] = None,
    tls_key: Annotated[Path | None, _option("Its private key.", "PEM")] = None,
    max_games: Annotated[int, _option("Feeds at once.", min=1)] = 500,
    max_viewers: Annotated[int, _option("Event sockets at once.", min=1)] = 5000,
) -> None:
    """Run the service: feeds in, tablets and REST out."""
    options = {name: value for name, value in locals().items() if value is not None and name != "context"}

    gc.disable()  # until the service is ready: looking for garbage among imports takes a tenth of the start
    try:
        from weakside.service.server import demo, serve
        from weakside.service.settings import Settings

        (demo if context.info_name == "demo" else serve)(Settings(**options))
    finally:
        gc.enable()
