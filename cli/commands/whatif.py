import json
from pathlib import Path
from typing import Annotated

import typer

from weakside.cli.progress import progress_bar

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder made by `weakside analyze`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
PLOT_TYPES = (".png", ".svg", ".pdf")


@app.command()
def whatif(
    folder: Folder,
    team: Annotated[str, typer.Option(help="Its name, abbreviation or id.")],
    policy: Annotated[Path, typer.Option(metavar="FILE", help="The change, in TOML: see docs/whatif.md.")],
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it: .png, .svg or .pdf.")
    ] = None,
    seasons: Annotated[int, typer.Option(min=0, max=100_000, help="To simulate, for their spread.")] = 500,
    seed: Annotated[int, typer.Option(min=0, help="Of the simulation.")] = 0,
) -> None:
    """Replay a team's season under another policy."""
    from weakside.analysis.pipeline.safe_output import Output
    from weakside.analysis.tables.read import Analysis
    from weakside.analysis.whatif.comparison import compare
    from weakside.analysis.whatif.league import League
    from weakside.analysis.whatif.policy import read_policy
    from weakside.analysis.whatif.steps import read_plays
    from weakside.analysis.whatif.text import show
    from weakside.engine.errors import WeaksideError

    if plot and plot.suffix.lower() not in PLOT_TYPES:
        raise WeaksideError(f"--plot {plot} must end in one of {', '.join(PLOT_TYPES)}")
    if plot:
        Output(folder).refuse_to_overwrite([plot.absolute()])
    change = read_policy(policy)
    with progress_bar() as progress:
        league = League(read_plays(Analysis(folder, progress)))
    result = compare(league.offense(team), change, seasons, seed)
    if as_json:
        print(json.dumps(json.loads(result.model_dump_json()), indent=2))  # in ASCII, to suit any encoding
    else:
        show(result, change)
    if plot:
        from weakside.analysis.whatif.plot import save_plot

        with Output(folder).publishing_file(plot) as draft:
            save_plot(result, draft)


@app.command("whatif-check")
def whatif_check(
    folder: Folder,
    policy: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Also try this on every team. May be repeated.")
    ] = None,
) -> None:
    """Test the what-if model against the games of a folder."""
    import polars as pl

    from weakside.analysis.tables.read import Analysis
    from weakside.analysis.whatif.policy import read_policy
    from weakside.analysis.whatif.steps import read_plays
    from weakside.analysis.whatif.validation import across_halves, across_teams, fit_to_games

    policies = [read_policy(path) for path in policy or []]
    with progress_bar() as progress:
        plays = read_plays(Analysis(folder, progress))
    with pl.Config(
        tbl_rows=-1, tbl_cols=-1, tbl_width_chars=160, fmt_str_lengths=60, float_precision=3
    ) as plain:
        plain.set_tbl_formatting("NOTHING").set_tbl_hide_column_data_types().set_tbl_hide_dataframe_shape()
        print(fit_to_games(plays))
        if policies:
            print(f"\n{across_teams(plays, policies)}\n\n{across_halves(plays, policies)}")
