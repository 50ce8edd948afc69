"""`weakside advice`."""

from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.options import Models

app = typer.Typer()


@app.command()
def advice(
    models: Models = "default",
    selectivity: Annotated[
        float | None,
        typer.Option(help="The points by which a shot must beat playing on.", show_default="the set's"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save the models with this selectivity, for --models DIR."),
    ] = None,
) -> None:
    """Show how the learned advice did on held-out games, or set how selective it is."""
    from rich.console import Console
    from rich.table import Column, Table

    from weakside.engine.models.advice import read_advice_manifest
    from weakside.engine.models.sets import load_models
    from weakside.training.advice.selectivity import save_models, with_selectivity

    source = load_models(models)
    manifest = read_advice_manifest(source.part("advice"))
    if selectivity is not None:
        manifest = with_selectivity(manifest, selectivity)
    if out:
        save_models(source, manifest, out)
    console = Console(markup=False, highlight=False)
    for test in manifest.evidence:
        console.print(f"{test.name}: {'passed' if test.passed else 'did not pass'}", style="bold")
        console.print(f"{test.claim} Tested on {test.tested_on}.")
        table = Table("", Column(justify="right"), Column(no_wrap=True), "", box=None, show_header=False)
        for row in test.rows:
            interval = "" if row.low is None else f"({row.low:.3f} to {row.high:.3f})"
            table.add_row(row.label, "–" if row.value is None else f"{row.value:.3f}", interval, row.unit)
        console.print(table, "")
    console.print(f"Selectivity {manifest.selectivity:g}" + (f"; use it with --models {out}" if out else ""))
