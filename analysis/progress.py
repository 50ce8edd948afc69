"""How long work says how far it has come."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[str, float, int], None]  # what is happening, how much is done, and of how much

LINE_SECONDS = 5.0


def silently(text: str, done: float, total: int) -> None:
    pass


class Finished(str):
    """The name of a game that is done, which in a log gets a line of its own."""


def in_lines() -> Progress:
    """On standard error, every few seconds of work."""
    last_line = last_call = time.monotonic()

    def log(text: str, done: float, total: int) -> None:
        nonlocal last_line, last_call
        now = time.monotonic()
        if not done and now > last_call + LINE_SECONDS:  # new work, after a rest
            last_line = now
        last_call = now
        if total > 1 and (isinstance(text, Finished) or now > last_line + LINE_SECONDS):
            last_line = now
            print(f"[{int(done)}/{total}] {text}", file=sys.stderr, flush=True)

    return log


def tracked(items: Collection[Item], text: str, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(text, done, len(items))
        yield item
    progress(text, len(items), len(items))
