import gc
from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.progress import progress_bar

app = typer.Typer()


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    offset: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[GAME:]PERIOD=TIME",
            help="Where a period's first possession starts in your video, such as 2=31:05. Repeatable.",
        ),
    ] = None,
) -> None:
    """Write DIR/report.html and its pages, tables for Excel and as CSV, and Sportscode XML."""
    gc.set_threshold(500_000)  # charts are many small objects, and the process is short
    from weakside.analysis.report.addresses import HOME
    from weakside.analysis.report.files import CSV, VIDEO, WORKBOOK, write_report

    with progress_bar() as progress:
        too_long = write_report(folder, offset or (), progress)
    typer.echo(
        f"Wrote {folder / HOME}, with tables in {folder / WORKBOOK} and {folder / CSV}, "
        f"and video timelines in {folder / VIDEO}."
    )
    if too_long:
        typer.echo(f"Too long for a spreadsheet, so in Parquet only: {', '.join(too_long)}.")
