"""What a players file knows, and putting it on a game's rosters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds.names import is_same_name, words_of
from weakside.feeds.nba import game_id_of, is_game_id

NOBODY_KNOWN = "The players file has nobody on the rosters, by id or by name"
COUNTED = [name.removesuffix("_made") for name in Player.__struct_fields__ if name.endswith("_made")]
COUNTS = [f"{zone}_{count}" for zone in COUNTED for count in ("made", "attempts")]
FEWEST_WHO_MET = 3  # players of each roster in one game: more than a trade moves


class Players(dict[str, Player]):
    """Players by id, or by name where the file has no ids of the tracking's kind."""

    def __init__(self, players: Mapping[str, Player] | None = None, summary: str = "") -> None:
        super().__init__(players or {})
        self.summary = summary  # for the user: which columns were used, and which were not
        self.games: dict[str, dict[str, Player]] = {}  # each game's part of the counts, if the file tells it


def without_game(
    players: Mapping[str, Player], matchup: Matchup, game_id: str | None
) -> Mapping[str, Player]:
    """`players` less their results in this game, where the file has rows for each game.

    Unless the ids are the NBA's, a game that is not found could be any that these teams played against each
    other, so all of those are left out.
    """
    if not isinstance(players, Players) or not players.games:
        return players
    game_id = game_id_of(game_id or "")
    if game_id in players.games:
        left_out = [players.games[game_id]]
    else:
        keys = keys_of(matchup, players)
        unsure = (
            game for each, game in players.games.items() if not (is_game_id(each) and is_game_id(game_id))
        )
        left_out = [game for game in unsure if met_in(game, matchup, keys)]
    played = {key for game in left_out for key in game}
    return players | {
        key: without(players[key], [game[key] for game in left_out if key in game]) for key in played
    }


def with_players(matchup: Matchup, players: Mapping[str, Player], game_id: str | None = None) -> Matchup:
    """The matchup with what `players` knows about those on its rosters, less their results in this game."""
    from_logs = isinstance(players, Players) and bool(players.games)
    keys, known = keys_of(matchup, players), without_game(players, matchup, game_id)

    def informed(player: Player) -> Player:
        if (key := keys.get(player.id)) is None:
            return player
        listed = known[key]
        # The file wins where both know. But the jersey is that night's, and a log shortens names.
        name = player.name if player.name and (from_logs or key != player.id) else listed.name
        listed = replace(listed, id=player.id, name=name, jersey=player.jersey or listed.jersey)
        return replace(player, **msgspec.to_builtins(listed))

    def team(side: Team) -> Team:
        return replace(side, players=tuple(map(informed, side.players)))

    return replace(matchup, home=team(matchup.home), away=team(matchup.away))


def knows_nobody(players: Mapping[str, Player], matchup: Matchup) -> bool:
    """Whether there is a players file and a roster, and they have nobody in common."""
    return bool(players and matchup.home.players + matchup.away.players) and not keys_of(matchup, players)


def keys_of(matchup: Matchup, players: Mapping[str, Player]) -> dict[str, str]:
    """Each roster id's key in `players`: the id itself, unless names find more of them."""
    roster = matchup.home.players + matchup.away.players
    by_id = {player.id: player.id for player in roster if player.id in players}
    if len(by_id) == len(roster):
        return by_id
    families = defaultdict(list)
    for key, listed in players.items():
        families[words_of(listed.name or "")[-1:]].append((key, listed.name or ""))
    by_name = {}
    for player in roster:
        words = words_of(player.name or "")
        alike = [(key, name) for key, name in families[words[-1:]] if is_same_name(name, player.name or "")]
        fitting = [key for key, name in alike if words_of(name) == words] or [key for key, _ in alike]
        if len(fitting) == 1:
            by_name[player.id] = fitting[0]
    # Where most ids are found, they are of one kind, and a namesake under another id is another man.
    return by_name if len(by_name) > 2 * len(by_id) else by_id


def met_in(game: Mapping[str, Player], matchup: Matchup, keys: Mapping[str, str]) -> bool:
    """A team of which the file knows little counts as there if all those that it knows are."""
    known = [
        [keys[each.id] for each in team.players if each.id in keys] for team in (matchup.home, matchup.away)
    ]
    return any(known) and all(
        sum(key in game for key in team) >= min(FEWEST_WHO_MET, (len(team) + 1) // 2) for team in known
    )


def total(lines: Iterable[Player]) -> Player:
    """One player's lines as one: the counts added up, and the rest from the last line that has it."""
    first, *rest = lines
    fields = msgspec.to_builtins(first)
    for line in rest:
        for name, value in msgspec.to_builtins(line).items():
            fields[name] = fields.get(name, 0) + value if name in COUNTS else value
    return Player(**fields)


def without(player: Player, lines: list[Player]) -> Player:
    part = total(lines)
    counts = {
        name: count - (getattr(part, name) or 0)
        for name in COUNTS
        if (count := getattr(player, name)) is not None
    }
    return replace(player, **(counts if any(counts.values()) else dict.fromkeys(counts)))
