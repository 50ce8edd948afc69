from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("open")
def open_folder(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, help="0 takes a free one.", show_default="8001, if it is free"),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser, when run from a terminal.")] = True,
) -> None:
    """Serve the report, scouting, playlists, replay and what-if over a folder, to this machine only."""
    from weakside.service.folder_server import serve_folder

    serve_folder(folder, port, browser)
