"""How long work says how far it has come."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[str, float, int], None]  # what is happening, how much is done, and of how much


def silently(text: str, done: float, total: int) -> None:
    pass


def tracked(items: Collection[Item], text: str, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(text, done, len(items))
        yield item
    progress(text, len(items), len(items))
