from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from weakside.cli.service_options import DEFAULT_URL, Token, Url

app = typer.Typer()
games = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(games, name="games", help="List, export or delete the games stored in a service.")


@games.command("list")
def list_games(url: Url = DEFAULT_URL, token: Token = None) -> None:
    """Show each stored game, the last fed first."""
    from datetime import datetime

    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from weakside.feeds.remote import Remote

    table = Table("id", "started", "away", "home", "feed", "possessions", box=None)
    table.columns[0].no_wrap = True
    for game in Remote(url, token).games():
        started = f"{datetime.fromtimestamp(game['created']):%Y-%m-%d %H:%M}"
        names = (
            game[side]["abbreviation"] or game[side]["name"] or game[side]["id"] for side in ("away", "home")
        )
        teams = (Text("".join(filter(str.isprintable, name))) for name in names)
        table.add_row(game["id"], started, *teams, game["feed"], str(game["possessions"]))
    Console().print(table if table.rows else "No games are stored.")


@games.command()
def export(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="An analysis folder, new or from an earlier export.")
    ],
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Every game if none.")] = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
    new_id: Annotated[
        str | None, typer.Option("--as", metavar="ID", help="Give the one game this id in the folder.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace other games that the folder has under these ids.")
    ] = False,
) -> None:
    """Write stored games as the tables that `analyze` writes."""
    from weakside.analysis.pipeline.game_cache import save_games
    from weakside.analysis.tables.build import Provenance
    from weakside.engine.errors import WeaksideError
    from weakside.feeds.remote import Remote

    service = Remote(url, token)
    if not (chosen := [service.game(each) for each in ids] if ids else service.games()):
        raise WeaksideError("the service has no games to export")
    if new_id and len(chosen) > 1:
        raise WeaksideError("--as renames one game; name the one to export")

    def fetched() -> Iterator[Any]:
        for game in chosen:
            made = Provenance(
                models=game["models"], threshold=game["threshold"], frames=game["frames"] or None
            )
            yield new_id or game["id"], *service.events(game["id"]), made

    saved, taken = save_games(out, fetched(), replace)
    if saved:
        typer.echo(f"Exported {', '.join(saved)}. Next: weakside report {out}")
    if taken:
        raise WeaksideError(
            f"not exported: {', '.join(taken)}. {out} has another game, or another version, under that id. "
            "Keep both with --as NEW_ID, or overwrite it with --replace"
        )


@games.command()
def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")], url: Url = DEFAULT_URL, token: Token = None
) -> None:
    """Delete games with their frames and events, for good."""
    from weakside.feeds.remote import Remote

    for game_id in ids:
        Remote(url, token).delete(game_id)
        typer.echo(f"Deleted {game_id}.")
