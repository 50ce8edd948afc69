"""What the worker answers from a game's record: its summary, its possessions and its box score."""

from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from weakside.analysis.measures.box_score import box_score
from weakside.analysis.possession_rows import PossessionRow, possession_rows
from weakside.analysis.summary.build import summary_of
from weakside.service.jobs.habits import Appearance, other_games, stored_habits
from weakside.service.jobs.stored_games import CACHED_GAMES, StoredGames

# A game's epoch and last seq, by which results are cached: at a timeout they stand still, and all ask.
Version = tuple[str, int]


class PossessionList(Struct):
    possessions: list[PossessionRow]


@lru_cache(CACHED_GAMES)
def _rows(stored: StoredGames, game_id: str, version: Version) -> list[PossessionRow]:
    return possession_rows(stored.record(stored.game(game_id)))


def list_possessions(
    stored: StoredGames,
    game_id: str,
    version: Version,
    team_id: str | None,
    player_id: str | None,
    period: int | None,
    missed: bool,
    since: int,
) -> bytes:
    rows = [
        row
        for row in _rows(stored, game_id, version)
        if row.possession >= since
        and team_id in (None, row.team_id)
        and period in (None, row.period)
        and player_id in (None, *(row.missed_player_ids if missed else row.player_ids))
        and (row.missed or not missed)
    ]
    return msgspec.json.encode(PossessionList(rows))


def possession(stored: StoredGames, game_id: str, version: Version, number: int) -> dict[str, object] | None:
    """A possession's row, with its `events` as the scorer has corrected them."""
    row = next((row for row in _rows(stored, game_id, version) if row.possession == number), None)
    spans = stored.record(stored.game(game_id)).spans
    return asdict(row) | {"events": [span for span in spans if span.possession == number]} if row else None


def summary(stored: StoredGames, game_id: str, version: Version, proven: tuple[str, ...]) -> bytes:
    return _summary(stored, game_id, version, proven, other_games(stored, version[0]))


@lru_cache(CACHED_GAMES)
def _summary(
    stored: StoredGames,
    game_id: str,
    version: Version,
    proven: tuple[str, ...],
    others: tuple[Appearance, ...],
) -> bytes:
    game, habits = stored.game(game_id), stored_habits(stored, others)
    return msgspec.json.encode(summary_of(stored.record(game), stored.last_tick(game), proven, habits))


@lru_cache(CACHED_GAMES)
def box(stored: StoredGames, game_id: str, version: Version) -> bytes:
    return msgspec.json.encode(box_score(stored.record(stored.game(game_id))))
