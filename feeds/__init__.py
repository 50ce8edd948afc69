"""Frames from outside: recorded games, their play-by-play and the players file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weakside.feeds.discovery import files_of, find_games, read_game
    from weakside.feeds.game import Game
    from weakside.feeds.play_by_play.read import read_play_by_play
    from weakside.feeds.players import read_players, with_players

__all__ = ["Game", "files_of", "find_games", "read_game", "read_play_by_play", "read_players", "with_players"]

_MODULES = {
    "Game": "game",
    "files_of": "discovery",
    "find_games": "discovery",
    "read_game": "discovery",
    "read_play_by_play": "play_by_play.read",
    "read_players": "players",
    "with_players": "players",
}


def __getattr__(name: str) -> Any:
    # The live service shares this package, and must not pay for importing the readers.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
