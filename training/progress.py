"""Training's long loops lie many calls deep, so they report to whoever has asked in this context."""

from collections.abc import Collection, Iterator
from contextvars import ContextVar

from weakside.analysis.progress import Item, Progress, silently, tracked

PROGRESS: ContextVar[Progress] = ContextVar("progress", default=silently)


def shown(items: Collection[Item], text: str) -> Iterator[Item]:
    return tracked(items, text, PROGRESS.get())
