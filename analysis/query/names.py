"""The games, teams and players that people mean by what they type. A name that fits two is refused."""

import re
from collections.abc import Collection
from functools import cached_property

import polars as pl

from weakside.analysis.tables.read import Analysis
from weakside.analysis.whatif.names import find
from weakside.engine.errors import WeaksideError
from weakside.feeds.names import named

JERSEY = re.compile(r"(?:#|no\.? ?)?(\d{1,3})", re.IGNORECASE)


class Directory:
    def __init__(self, analysis: Analysis) -> None:
        self._sides, self._rosters = analysis.sides, analysis.table("players")
        self.players = analysis.player_names
        self.surnames = {id: _surname(name) for id, name in self.players.items()}
        self.games: dict[str, str] = dict(analysis.titles.iter_rows())
        self.teams: dict[str, str] = dict(self._sides.select("team_id", "abbreviation").iter_rows())

    def game(self, text: str) -> str:
        """By its id, less any zeros that a spreadsheet has dropped, or as "MIA at TOR"."""
        if text in self.games:
            return text
        wanted = text.casefold().replace("@", "at")
        found = [id for id, title in self.games.items() if wanted in (id.lstrip("0"), title.casefold())]
        if len(found) > 1:
            raise WeaksideError(f"game {text!r} could be {' or '.join(found)}")
        if not found:
            raise WeaksideError(f"no game {text}")
        return found[0]

    def team(self, text: str) -> str:
        """By its id, abbreviation, name, city or nickname."""
        if text in self.teams:
            return text
        ids, choices = self._team_names
        return ids[find(text, choices, "team")]

    @cached_property
    def _team_names(self) -> tuple[list[str], dict[str, list[str]]]:
        teams = self._sides.unique("team_id", keep="last").sort("team_id")
        choices: dict[str, list[str]] = {}
        for id, name, short in teams.select("team_id", "team", "abbreviation").iter_rows():
            words = name.split()
            parts = [" ".join(part) for cut in range(1, len(words)) for part in (words[:cut], words[cut:])]
            choices[f"{name} ({id})" if name in choices else name] = [name, short, *parts]
        return teams["team_id"].to_list(), choices

    def players_in(self, text: str, games: Collection[str], teams: Collection[str]) -> list[str]:
        """One name, or several with commas between. Those in these games and teams, if any, come first."""
        if text in self.players:
            return [text]
        rosters = self._rosters.lazy().select("game_id", "team_id", "player_id", "jersey")
        for column, ids in (("game_id", games), ("team_id", teams)):
            rosters = rosters.filter(pl.col(column).is_in(list(ids))) if ids else rosters
        near = rosters.drop("game_id").unique().collect()
        if "," in text and not named(text, self.players.items()):
            return [self._player(part.strip(), near) for part in text.split(",") if part.strip()]
        return [self._player(text, near)]

    def _player(self, text: str, near: pl.DataFrame) -> str:
        if text in self.players:
            return text
        if jersey := JERSEY.fullmatch(text):
            found: set[str] = set(near.filter(jersey=jersey[1])["player_id"])
        else:
            found = named(text, ((id, self.players[id]) for id in near["player_id"].unique()))
            # "Paul" is Paul George in Indiana, but not where Chris Paul may be meant.
            found = found or named(text, self.players.items())
        if len(found) == 1:
            return found.pop()
        if found:
            could_be = " or ".join(sorted(map(self._in_full, found)))
            raise WeaksideError(f"player {text!r} could be {could_be}")
        if jersey or not self.players:
            raise WeaksideError(f"unknown player {text!r}")
        choices = {f"{name} ({id})": [name] for id, name in self.players.items()}
        return list(self.players)[find(text, choices, "player")]

    def _in_full(self, id: str) -> str:
        team = self._rosters.filter(player_id=id)["team_id"][-1]
        return f"{self.players[id]} ({self.teams.get(team, team)}, id {id})"


def _surname(name: str) -> str:
    return name if name.startswith(("No. ", "Player ")) else name.split(" ", 1)[-1]
