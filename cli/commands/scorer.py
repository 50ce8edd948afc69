from typing import Annotated

import typer

from weakside.cli.service_options import DEFAULT_URL, Token, Url

app = typer.Typer()


@app.command()
def scorer(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The live log's address, or its file.")],
    game: Annotated[str, typer.Option(metavar="ID", help="The game, as the service knows it.")],
    url: Url = DEFAULT_URL,
    token: Token = None,
    every: Annotated[
        float | None,
        typer.Option(min=0.05, max=600, metavar="SECONDS", show_default="1 for an address, 0.2 for a file"),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Send the log as it is now, and stop.")] = False,
) -> None:
    """Follow a scorer's live play-by-play, and send it to a service whenever it changes."""
    from contextlib import suppress
    from functools import partial
    from threading import Event

    from weakside.feeds.address import game_path
    from weakside.feeds.play_by_play.follow import Follower, source_at
    from weakside.feeds.remote import Remote

    game_path(game)  # refuses an id that no game can have, which is not worth waiting for
    service = Remote(url, token)
    with source_at(source) as log, suppress(KeyboardInterrupt):
        if once:
            service.correct(game, log.read())
            typer.echo(f"Game {game} has the log.")
        else:
            typer.echo(f"Following the scorer for game {game}. Ctrl-C stops.", err=True)
            Follower(log, service, game, partial(typer.echo, err=True)).run(Event(), every)
