import sys
from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.service_options import DEFAULT_URL, Token, Url

app = typer.Typer()


@app.command()
def load(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="By default, every game.")
    ] = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace games that the service has, such as the live version.")
    ] = False,
) -> None:
    """Load analysed games into a running service, for replay with the scorer's corrections."""
    from weakside.analysis.pipeline.game_cache import Store
    from weakside.feeds.remote import Remote

    store, service = Store(folder), Remote(url, token)
    games = {game.game_id: game for game in store.games()}
    if not games:
        sys.exit(f"weakside: {folder} holds no analysed games; load needs the folder that `analyze` wrote")
    if unknown := set(ids or ()) - set(games):
        sys.exit(f"weakside: {folder} has no game {min(unknown)}")

    chosen = dict.fromkeys(ids or games)
    kept = [] if replace else [game["id"] for game in service.games() if game["id"] in chosen]
    for game in (games[game_id] for game_id in chosen if game_id not in kept):
        made, events = game.provenance, store.events(game)
        models = made.models or "default"
        service.load(
            game.game_id, game.matchup, events, replace=replace, models=models, threshold=made.threshold
        )
        typer.echo(f"Loaded {game.game_id}.")
    if kept:
        sys.exit(f"weakside: the service already has {', '.join(sorted(kept))}; use --replace to overwrite")
