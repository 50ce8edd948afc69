import gc
from pathlib import Path
from typing import Annotated

import typer

from weakside.analysis.query.filters import USUAL_PORT

app = typer.Typer()


@app.command()
def scout(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    team: Annotated[str, typer.Option(help="Its abbreviation, name or id.")],
    ours: Annotated[bool, typer.Option("--ours", help="Word it for this team's own staff.")] = False,
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="SET=NAME", help="Name a set, such as 895f=Elbow, for good. Repeatable."),
    ] = None,
    site: Annotated[
        str, typer.Option(metavar="URL", help="Where `weakside open` shows the plays behind the numbers.")
    ] = f"http://127.0.0.1:{USUAL_PORT}",
) -> None:
    """Write DIR/scout_TEAM.html: a page for the head coach, and one for each regular."""
    gc.set_threshold(500_000)  # the process is short
    from weakside.analysis.query.names import Directory
    from weakside.analysis.scouting.pages import write_scouting
    from weakside.analysis.scouting.sets import name_set
    from weakside.analysis.tables.read import Analysis

    if not site.startswith(("http://", "https://")):
        raise typer.BadParameter("it begins with http:// or https://", param_hint="--site")
    if any("=" not in each for each in name or ()):
        raise typer.BadParameter("write a set's id, = and its name, such as 895f=Elbow", param_hint="--name")
    analysis = Analysis(folder)
    team_id = Directory(analysis).team(team)
    for each in name or ():
        name_set(analysis, team_id, *each.split("=", 1))
    path, keys = write_scouting(analysis, team_id, ours, site)
    for number, key in enumerate(keys, 1):
        typer.echo(f"{number}. {key.headline} {key.text}")
    typer.echo(f"Wrote {path}." if keys else f"Wrote {path}. These games support no key.")
