"""Progress on standard error: a bar on a terminal, and lines elsewhere, such as in a pod's log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from weakside.analysis.progress import Progress

LINE_SECONDS = 5.0


@contextmanager
def progress_bar(each_step: bool = False) -> Iterator[Progress]:
    """Off a terminal there is a line every few seconds or, with `each_step`, as the count goes up."""
    if not sys.stderr.isatty():
        yield _lines(each_step)
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    # What is printed meanwhile goes above the bar, unless it is meant for a file or a pipe.
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("")

        def show(text: str, done: float, total: int) -> None:
            if done < bar.tasks[0].completed:  # a new stage, with its own pace
                bar.reset(task)
            bar.update(task, description=text, completed=done, total=total)

        yield show


def _lines(each_step: bool) -> Progress:
    steps, last_line = 0, time.monotonic()

    def log(text: str, done: float, total: int) -> None:
        nonlocal steps, last_line
        if total > 1 and ((each_step and done >= steps + 1) or time.monotonic() > last_line + LINE_SECONDS):
            steps, last_line = max(steps, int(done)), time.monotonic()
            typer.echo(f"[{int(done)}/{total}] {text}", err=True)

    return log
