from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


class Source(StrEnum):
    sportvu = "sportvu"
    skillcorner = "skillcorner"


TERMS = {
    Source.sportvu: (
        "This is the NBA's and STATS's data of 2015-16, about 6 MB a game, as kept on GitHub by linouk23 "
        "(tracking) and sealneaward (play-by-play). It comes with no licence: do not redistribute it, "
        "and check that your use is allowed."
    ),
    Source.skillcorner: (
        "This is SkillCorner's open Liga ACB data, about 40 MB a game, under the MIT licence. "
        "They ask to be credited in whatever you publish from it."
    ),
}


@app.command()
def download(
    source: Source,
    out: Annotated[Path | None, typer.Option(metavar="DIR", show_default="data/SOURCE")] = None,
    match: Annotated[
        str,
        typer.Option(metavar="TEXT", help="Only games with this word or date in their name, such as TOR."),
    ] = "",
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N games.")] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server to use instead of GitHub.")
    ] = None,
) -> None:
    """Fetch public games. Run it again to resume."""
    import httpx
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    from weakside.engine.errors import WeaksideError
    from weakside.feeds.download.catalog import GitHub, skillcorner_games, sportvu_games
    from weakside.feeds.download.season import add_players_file, fetch_games, matches

    folder = out or Path("data", source)
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    console.print(TERMS[source])
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with httpx.Client(follow_redirects=True, timeout=30) as client:
        listing = sportvu_games if source == Source.sportvu else skillcorner_games
        games = [game for game in listing(GitHub(client, console.print, mirror)) if matches(game.name, match)]
        if not (games := games[:limit]):
            raise WeaksideError(f"No {source} game has {match!r} in its name.")
        with Progress(*columns, console=console, transient=True) as bar:
            file = bar.add_task("This file")
            fetched = fetch_games(
                bar.track(games, description=f"{len(games)} games"),
                folder,
                lambda done, size: bar.update(file, completed=done, total=size),
                console.print,
            )
    logs = folder / "play_by_play"
    add_players_file(folder, logs if source == Source.sportvu else folder, console.print)
    if fetched.games:
        held = "1 game is" if fetched.games == 1 else f"{fetched.games} games are"
        pbp = f" --pbp {logs}" if logs.exists() else ""
        typer.echo(f"{held} in {folder}. Next: weakside analyze {folder} --out analysis{pbp}")
    if fetched.failures:
        lines = "\n".join(fetched.failures)
        raise WeaksideError(f"not every game was fetched.\n{lines}\nRun the command again to resume.")
