import gc
import re
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.options import Models, Players, Threshold
from weakside.cli.progress import progress_bar

app = typer.Typer()


@app.command()
def analyze(
    games: Annotated[list[Path], typer.Argument(metavar="GAME_OR_FOLDER...")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The analysis folder; games are added to it.")],
    pbp: Annotated[
        Path | None, typer.Option(metavar="FILE_OR_FOLDER", help="Play-by-play, to correct outcomes.")
    ] = None,
    models: Models = "default",
    threshold: Threshold = None,
    players: Players = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Games at a time.", show_default="all cores")
    ] = None,
    shard: Annotated[
        str, typer.Option(metavar="INDEX/COUNT", help="Do one share of the games; INDEX counts from 0.")
    ] = "0/1",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace other games that the folder has under these ids.")
    ] = False,
) -> None:
    """Turn recorded games into Parquet tables. Run it again to resume."""
    share = re.fullmatch(r"(\d+)/(\d+)", shard)
    if not share or int(share[1]) >= int(share[2]):
        sys.exit(f"weakside: --shard must be INDEX/COUNT, from 0/4 to 3/4 for four shards, not {shard}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the workers too
    # Imports and events make many objects and few cycles: collecting as usual takes a tenth of the time.
    gc.set_threshold(500_000)

    from weakside.analysis.pipeline.season import analyze_into

    with progress_bar() as progress:
        outcome = analyze_into(
            out,
            games,
            pbp=pbp,
            models=models,
            threshold=threshold,
            players=players,
            jobs=jobs,
            replace=replace,
            shard=(int(share[1]), int(share[2])),
            progress=progress,
        )
    resumed = f", {outcome.resumed} already done" * bool(outcome.resumed)
    skipped = f", {len(outcome.skipped)} skipped" * bool(outcome.skipped)
    held = f"hold {outcome.held} game{'s' * (outcome.held != 1)}" if outcome.held else "wait for other shards"
    typer.echo(f"{outcome.analysed} analysed{resumed}{skipped}. The tables in {out} {held}.")
    for line in filter(None, [outcome.players, *outcome.problems()]):
        typer.echo(line, err=True)
    gc.freeze()  # nor is there any point in collecting at exit
