from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from weakside.analysis.query.filters import FILTERS, query_of
from weakside.cli.progress import progress_bar

app = typer.Typer()


def clips(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by `weakside analyze`.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="A .xml, .csv, .gif or .mp4 file, or a folder.")],
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="xml|csv|gif|mp4", help="For a folder.", show_default="xml"),
    ] = None,
    offset: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[GAME:]PERIOD=TIME", help="Where a period's first possession starts in your video."
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N.")] = None,
    **filters: Any,
) -> None:
    """Write the plays that the filters find, as Sportscode XML, CSV or animations."""
    from weakside.analysis.query.clip_files import format_of, write_clips
    from weakside.analysis.query.search import Search
    from weakside.analysis.query.sportscode import parse_offsets
    from weakside.analysis.tables.read import Analysis

    format_of(out, form)
    with progress_bar() as progress:
        search = Search(
            Analysis(folder, progress), query_of({name: given or None for name, given in filters.items()})
        )
        offsets = parse_offsets(search.analysis, offset or (), search.games)
        search.rows = search.rows.slice(0, limit)
        paths, untracked = write_clips(search, out, form, offsets, limit is not None)
    what = search.kind.singular if len(search.rows) == 1 else search.of.replace("_", " ")
    where = (
        paths[0]
        if len(paths) == 1
        else f"{len(paths):,} files, {paths[0]} to {paths[-1].name}"
        if paths
        else None
    )
    typer.echo(f"Wrote {len(search.rows):,} {what} to {where}." if where else f"No {what} to draw.")
    if untracked:
        typer.echo(f"Left out {untracked:,} that tracking did not see.")


def _option(name: str) -> Parameter:
    value, text, is_flag = FILTERS[name]
    option = typer.Option(
        False if is_flag else None, f"--{name.replace('_', '-')}", metavar=value or None, help=text
    )
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=bool if is_flag else list[str])


*_own, _ = signature(clips).parameters.values()
clips.__dict__["__signature__"] = signature(clips).replace(parameters=[*_own, *map(_option, FILTERS)])
app.command(epilog="A filter that is given twice finds either value.")(clips)
