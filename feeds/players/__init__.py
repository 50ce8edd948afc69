"""The players file: size, position and shooting by zone."""

from weakside.feeds.players.listing import NOBODY_KNOWN, Players, knows_nobody, with_players, without_game
from weakside.feeds.players.read import is_players_file, players_for, read_players

__all__ = [
    "NOBODY_KNOWN",
    "Players",
    "is_players_file",
    "knows_nobody",
    "players_for",
    "read_players",
    "with_players",
    "without_game",
]
