from pathlib import Path
from typing import Annotated

import typer

from weakside.analysis.progress import tracked
from weakside.cli.progress import progress_bar

app = typer.Typer()


@app.command()
def players(
    logs: Annotated[list[Path], typer.Argument(metavar="LOGS...", help="Play-by-play files or folders.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="As players.csv beside the games, it is found.")],
) -> None:
    """Write a players file, with each player's shooting by zone, from play-by-play."""
    from weakside.engine.errors import WeaksideError
    from weakside.feeds.players.from_logs import shooting_in, write_players

    with progress_bar() as progress:
        shooting = shooting_in(logs, lambda paths: tracked(paths, "Reading the logs", progress))
    for problem in shooting.problems:
        typer.echo(problem, err=True)
    if not shooting.rows:
        raise WeaksideError(f"No play-by-play with a player's shot in {', '.join(map(str, logs))}")
    write_players(shooting, out)
    games = f"{len(shooting.games):,} game{'s' * (len(shooting.games) != 1)}"
    typer.echo(f"{out} has {shooting.players:,} players, from {games}.")
