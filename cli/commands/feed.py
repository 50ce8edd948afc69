from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.options import Players
from weakside.cli.service_options import DEFAULT_URL, Token

app = typer.Typer()


@app.command()
def feed(
    path: Annotated[Path, typer.Argument(metavar="GAME", help="A file of tracking.")],
    url: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WEAKSIDE_URL", metavar="URL", help="Repeat it for replicas.", show_default=DEFAULT_URL
        ),
    ] = None,
    token: Token = None,
    game: Annotated[str | None, typer.Option(metavar="ID", show_default="the file's own")] = None,
    speed: Annotated[float, typer.Option(min=0, help="Times real time; 0 is flat out.")] = 1,
    players: Players = None,
) -> None:
    """Stream a recorded game to a service. Run it again to carry on where it stopped."""
    import asyncio
    import re
    from collections import Counter

    from rich.console import Console
    from rich.progress import Progress

    from weakside import feeds
    from weakside.engine.errors import WeaksideError
    from weakside.feeds.client import Feed, log_refusal
    from weakside.feeds.playback import play
    from weakside.feeds.players import NOBODY_KNOWN, knows_nobody
    from weakside.feeds.protocol import Refusal

    roster = feeds.read_players(players) if players else {}
    recorded = feeds.read_game(path)
    if knows_nobody(roster, recorded.matchup):
        typer.echo(f"{NOBODY_KNOWN}.", err=True)
    game_id = game or re.sub(r"[^A-Za-z0-9._-]+", "-", recorded.id).strip("._-")[:64] or "game"
    refused: Counter[str] = Counter()

    def tally(refusal: Refusal) -> None:
        refused[refusal.code] += 1
        if refused[refusal.code] == 1:
            log_refusal(refusal)

    async def stream() -> None:
        matchup = feeds.with_players(recorded.matchup, roster)
        async with Feed(url or DEFAULT_URL, game_id, matchup, token=token, on_refusal=tally) as live:
            if live.ended:
                raise WeaksideError(f"game {game_id} has already ended there; name another with --game")
            with Progress(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task(f"Feeding {game_id}", total=len(recorded.frames))
                await play(live, [recorded.frames], speed, lambda count: bar.advance(task, count))
            await live.end()

    asyncio.run(stream())
    but = "".join(f", {count:,} refused ({code})" for code, count in refused.items())
    typer.echo(f"Fed {game_id}: {len(recorded.frames):,} frames{but}.")
