"""What the worker makes of a scorer's log: the corrections that its game still lacks."""

from typing import NamedTuple

from weakside.service.game_log.base import Entry
from weakside.service.jobs.stored_games import StoredGames


class Lacking(NamedTuple):
    epoch: str
    seen: int  # the last event that was compared with the log
    entries: int  # in the log
    corrections: list[Entry]  # not yet numbered


def lacking(stored: StoredGames, game_id: str, body: bytes) -> Lacking:
    from weakside.analysis.play_by_play.corrections import corrections_for, entries_of
    from weakside.feeds.play_by_play.read import parse_play_by_play
    from weakside.feeds.play_by_play.roster import with_roster

    game = stored.game(game_id)
    entries = entries_of(with_roster(parse_play_by_play(body, game_id), game.matchup))
    plays = stored.plays(game)
    corrections = list(map(Entry.of, corrections_for(entries, plays)))
    return Lacking(game.epoch, plays[-1].seq if plays else 0, len(entries), corrections)
