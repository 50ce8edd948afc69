from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.progress import progress_bar

app = typer.Typer()


@app.command()
def studies(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    detected: Annotated[
        bool, typer.Option("--detected", help="Study detected actions even where a provider has labels.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Games at a time.", show_default="all cores")
    ] = None,
) -> None:
    """Measure what actions do to space, and which holes get used: DIR/studies.html."""
    from weakside.analysis.studies.run import CSV, PAGE, write_studies

    with progress_bar() as progress:
        write_studies(folder, detected, jobs, progress)
    typer.echo(f"Wrote {folder / PAGE}, with its tables in {folder / CSV}.")
