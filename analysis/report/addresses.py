"""Where each page of the report is, from the analysis folder or from the root of the site that serves it."""

import hashlib
import re

FOLDER = "report"
HOME = f"{FOLDER}.html"
GAMES, TEAMS, PLAYERS, LINEUPS, COSTLIEST, SPACE, PAPERS, DOUBLING, DATA = (
    f"{FOLDER}/{name}.html"
    for name in ("games", "teams", "players", "lineups", "costliest", "space", "papers", "doubling", "data")
)


def game_page(game_id: str) -> str:
    return _page("games", game_id)


def team_page(team_id: str) -> str:
    return _page("teams", team_id)


def player_page(player_id: str) -> str:
    return _page("players", player_id)


def _page(kind: str, id: str) -> str:
    """An id is the user's text. Its file needs a name that any disk and any address can hold."""
    name = re.sub(r"[^a-z0-9_-]", "_", id.lower())[:40]
    if name != id:
        name += "-" + hashlib.sha256(id.encode()).hexdigest()[:8]
    return f"{FOLDER}/{kind}/{name}.html"
