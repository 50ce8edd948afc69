"""What a tracking format must provide."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from weakside.feeds.game import Game


class Source(NamedTuple):
    """One game to read."""

    path: Path
    content: bytes  # unpacked
    companions: dict[str, Path]
    game_id: str | None  # the one wanted, of a file that holds several


class Provider(NamedTuple):
    recognises: Callable[[Path, str], bool]  # from a file's name and the start of its text
    companions: Callable[[Path], dict[str, Path]]  # the other files that go into its game, by role
    read: Callable[[Source], "Game"]
    # For a companion that may be named in the game's place, where the tracking should be.
    tracking_of: Callable[[Path], Path | None] = lambda path: None


def read_by(module: str) -> Callable[[Source], "Game"]:
    """The `read` of a module of this package. It is imported when used, so finding games needs no polars."""
    return lambda source: import_module(f"{__package__}.{module}").read(source)


def first_file(*candidates: Path) -> Path | None:
    return next((path for path in candidates if path.is_file()), None)
