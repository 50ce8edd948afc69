"""Players and counts, as a coach says them."""

from weakside.engine.matchup import Matchup


class Names(dict[str, str]):
    """What to call each player, by id: "#3 Beal", or as much of that as the roster gives."""

    def __init__(self, matchup: Matchup) -> None:
        for player in matchup.home.players + matchup.away.players:
            surname = (player.name or "").split(maxsplit=1)[-1:]
            if words := ([f"#{player.jersey}"] if player.jersey else []) + surname:
                self[player.id] = " ".join(words)

    def __missing__(self, player_id: str) -> str:
        return f"Player {player_id}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
