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
    pbp: Annotated[
        Path | None,
        typer.Option(metavar="LOG", help="Its play-by-play, sent as the clock reaches each entry."),
    ] = None,
) -> None:
    """Stream a recorded game to a service. Run it again to carry on where it stopped."""
    import asyncio
    import re
    from collections import Counter
    from contextlib import suppress

    from rich.console import Console
    from rich.progress import Progress

    from weakside import feeds
    from weakside.analysis.pipeline.game_inputs import with_inputs
    from weakside.engine.errors import WeaksideError
    from weakside.feeds.client import Feed, log_refusal
    from weakside.feeds.playback import play_with_log
    from weakside.feeds.players import NOBODY_KNOWN, knows_nobody, players_for
    from weakside.feeds.protocol import Refusal
    from weakside.feeds.remote import Remote

    urls, roster, recorded = url or [DEFAULT_URL], players_for(players, [path]), feeds.read_game(path)
    unknown = [f"{NOBODY_KNOWN}."] * knows_nobody(roster, recorded.matchup)
    for line in filter(None, [roster.summary, *unknown, *recorded.notes]):
        typer.echo(line, err=True)
    recorded = with_inputs(recorded, feeds.read_play_by_play(pbp, recorded.id) if pbp else None, roster)
    log = (
        recorded.play_by_play.drop("game_id").to_dicts() if pbp and recorded.play_by_play is not None else []
    )
    game_id = game or re.sub(r"[^A-Za-z0-9._-]+", "-", recorded.id).strip("._-")[:64] or "game"
    refused: Counter[str] = Counter()

    def tally(refusal: Refusal) -> None:
        if refusal.kept is not True:
            refused[refusal.code] += 1
        if refusal.kept is True or refused[refusal.code] == 1:
            log_refusal(refusal)

    def post(entries: bytes) -> None:
        for replica in urls[:-1]:
            with suppress(WeaksideError):
                return Remote(replica, token).correct(game_id, entries)
        return Remote(urls[-1], token).correct(game_id, entries)

    async def stream() -> None:
        async with Feed(urls, game_id, recorded.matchup, token=token, on_refusal=tally) as live:
            if live.ended:
                raise WeaksideError(f"game {game_id} has already ended there; name another with --game")
            with Progress(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task(f"Feeding {game_id}", total=len(recorded.frames))
                await play_with_log(
                    live,
                    [recorded.frames],
                    log,
                    lambda entries: asyncio.to_thread(post, entries),
                    speed,
                    lambda part: bar.advance(task, len(part)),
                )

    asyncio.run(stream())
    if refused:
        reasons = ", ".join(f"{count:,} {code}" for code, count in refused.items())
        raise WeaksideError(
            f"of the {len(recorded.frames):,} frames of {game_id}, some were refused: {reasons}"
        )
    scored = f" and {len(log):,} entries of its log" if log else ""
    typer.echo(f"Fed {game_id}: {len(recorded.frames):,} frames{scored}.")
