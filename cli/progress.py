"""Progress on standard error: a bar on a terminal, and lines elsewhere, such as in a pod's log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from weakside.analysis.progress import Progress, in_lines


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield in_lines()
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
