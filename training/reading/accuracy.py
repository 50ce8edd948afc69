"""How well the tracker reads games, scored against the scorer's log."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.measures.bootstrap import by_game
from weakside.analysis.play_by_play.join import (
    REBOUND_LAG,
    SHOT_LAG,
    TURNOVER_LAG,
    Entry,
    entries_of,
    match,
    other_player,
)
from weakside.engine.events import Rebound, Shot, Turnover
from weakside.engine.play_events import PlayEvents
from weakside.engine.spans import SpanIds
from weakside.engine.tracker import Tracker
from weakside.feeds.game import Game
from weakside.kernels.records import NOBODY, POSSESSION_END, TICK, Records
from weakside.training.reading.log_truth import (
    LONGEST_LAG,
    logged_offense,
    logged_possessions,
    logged_rebounds,
    side_of,
)

# Each figure, as the counts that it is the ratio of.
FIGURES = {
    "shots_found": ("found", "logged"),
    "shots_real": ("matched", "tracked"),
    "right_shooter": ("shooter", "named"),
    "right_result": ("result", "matched"),
    "right_value": ("value", "matched"),
    "turnovers_found": ("turnovers_found", "turnovers_logged"),
    "turnovers_real": ("turnovers_matched", "turnovers_tracked"),
    "turnovers_named": ("turnovers_named", "turnovers_by_players"),
    "right_loser": ("loser", "turnovers_named"),
    "rightly_blamed": ("loser", "blamed"),
    "right_turnover_kind": ("kind", "kinds_told"),
    "rebounds_found": ("rebounds_found", "rebounds_logged"),
    "rebounds_real": ("rebounds_matched", "rebounds_tracked"),
    "right_rebound_team": ("rebound_team", "rebounds_matched"),
    "rebounds_named": ("rebounds_named", "rebounds_by_players"),
    "right_rebounder": ("rebounder", "rebounds_named"),
    "possessions_to_logged": ("possessions", "logged_possessions"),
    "possession_error_per_team": ("possession_error", "logged_possessions"),
    "ticks_wrong": ("wrong_ticks", "judged_ticks"),
    "ticks_judged": ("judged_ticks", "ticks"),
}
WHOLE_GAME = 0.95  # of the clock: every logged shot of such a game counts, seen or not
# The seconds of clock before an entry that must be tracked for it to count. Who has the ball shows after it.
WINDOWS = {"shot": (1, 4), "turnover": (-1, 3), "rebound": (-1, 4)}
POSSESSION_SECONDS = 3  # of a possession that must be tracked for it to count, in a game with parts missing


def tracked_seconds(game: Game) -> set[tuple[int, int]]:
    records = game.frames.records
    records = records[np.isfinite(records["game_clock"])]
    return set(zip(records["period"].tolist(), records["game_clock"].astype(int).tolist(), strict=True))


def baskets(shots: list[tuple[Shot, Entry]], game: Game) -> int:
    """The end that home attacked in the first half: where the logged shots of each team were taken."""
    votes = [
        np.sign(shot.x) * (1 - 2 * side_of(entry, game.matchup)) * half(entry.period) for shot, entry in shots
    ]
    return int(np.sign(sum(votes)))


def half(period: int | NDArray[np.int32]) -> NDArray[np.int64]:
    return np.where(np.asarray(period) <= 2, 1, -1)


def by_player(seen: Shot | Rebound, entry: Entry) -> float:
    return other_player(seen.player_id, entry)


def no_cost(seen: object, entry: Entry) -> float:
    return 0.0


def tally_turnovers(turnovers: list[Turnover], entries: list[Entry], in_view: set[Entry]) -> Counter[str]:
    pairs = match(turnovers, [entry for entry in entries if entry.kind == "turnover"], TURNOVER_LAG, no_cost)
    named = [(seen, entry) for seen, entry in pairs if seen.player_id]
    return Counter(
        turnovers_logged=len(in_view),
        turnovers_found=sum(entry in in_view for _, entry in pairs),
        turnovers_tracked=len(turnovers),
        turnovers_matched=len(pairs),
        turnovers_by_players=sum(bool(seen.player_id or entry.player_id) for seen, entry in pairs),
        turnovers_named=len(named),
        blamed=sum(seen.player_id is not None for seen in turnovers),
        loser=sum(seen.player_id == entry.player_id for seen, entry in named),
        kinds_told=sum(seen.kind is not None for seen, _ in pairs),
        kind=sum(seen.kind is not None and seen.kind == entry.detail for seen, entry in pairs),
    )


def tally_rebounds(rebounds: list[Rebound], entries: list[Entry], in_view: set[Entry]) -> Counter[str]:
    offensive, orders = dict(logged_rebounds(entries)), {entry.order for entry in in_view}
    # Either team's rebound may match. The player only chooses among those of one scramble.
    logged = {entry._replace(team_id=None): entry for entry in offensive}
    pairs = [(seen, logged[entry]) for seen, entry in match(rebounds, list(logged), REBOUND_LAG, by_player)]
    named = [(seen, entry) for seen, entry in pairs if seen.player_id]
    return Counter(
        rebounds_logged=len(orders & {entry.order for entry in offensive}),
        rebounds_found=sum(entry.order in orders for _, entry in pairs),
        rebounds_tracked=len(rebounds),
        rebounds_matched=len(pairs),
        rebound_team=sum(seen.offensive == offensive[entry] for seen, entry in pairs),
        rebounds_by_players=sum(bool(seen.player_id or entry.player_id) for seen, entry in pairs),
        rebounds_named=len(named),
        rebounder=sum(seen.player_id == entry.player_id for seen, entry in named),
    )


def tally(game: Game, forest: Records) -> Counter[str]:
    assert game.play_by_play is not None
    tracker = Tracker(game.matchup, forest)
    readings, scenes = map(np.concatenate, zip(tracker.read(game.frames), tracker.finish(), strict=True))
    kinds = readings["kind"]
    told = list(PlayEvents(game.matchup, tracker.players, SpanIds()).plays(readings, scenes))
    shots = [event for event in told if isinstance(event, Shot)]
    entries, seconds = entries_of(game.play_by_play), tracked_seconds(game)
    lengths = {entry.period: entry.game_clock for entry in reversed(entries)}
    whole = len(seconds) >= WHOLE_GAME * sum(lengths.values())

    def covered(period: int, low: float, high: float) -> int:
        return sum((period, second) in seconds for second in range(int(low), int(high)))

    logged = [entry for entry in entries if entry.kind == "shot"]

    def in_view(kind: str) -> set[Entry]:
        early, late = WINDOWS[kind]
        return {
            entry
            for entry in entries
            if entry.kind == kind
            and (
                whole
                or covered(entry.period, entry.game_clock + early, entry.game_clock + late) == late - early
            )
        }

    counted = in_view("shot")
    # The match is blind to result and value, which are being judged.
    pairs = match(shots, logged, SHOT_LAG, by_player)
    counts = Counter(
        logged=len(counted),
        found=sum(entry in counted for _, entry in pairs),
        tracked=len(shots),
        matched=len(pairs),
        named=sum(entry.player_id is not None for _, entry in pairs),
        shooter=sum(shot.player_id == entry.player_id for shot, entry in pairs),
        result=sum(shot.made == entry.made for shot, entry in pairs),
        value=sum(shot.value == entry.value for shot, entry in pairs),
    )
    counts.update(
        tally_turnovers([each for each in told if isinstance(each, Turnover)], entries, in_view("turnover"))
    )
    counts.update(
        tally_rebounds([each for each in told if isinstance(each, Rebound)], entries, in_view("rebound"))
    )

    possessions = logged_possessions(entries, game.matchup)
    for side in range(2):
        expected = sum(
            whole
            or covered(each.period, each.end + SHOT_LAG - 1, each.start + SHOT_LAG) >= POSSESSION_SECONDS
            for each in possessions
            if each.side == side
        )
        ended = (kinds == POSSESSION_END) & (scenes["offense"] == side)
        lasted = (scenes["game_clock"] - readings["end_clock"])[ended]
        found = len(lasted) if whole else int((lasted >= POSSESSION_SECONDS).sum())
        counts.update(possessions=found, logged_possessions=expected, possession_error=abs(found - expected))

    ticks = scenes[kinds == TICK]
    offense = logged_offense(possessions, ticks["period"], ticks["game_clock"], LONGEST_LAG)
    direction = baskets(pairs, game) * (1 - 2 * offense) * half(ticks["period"])
    wrong = (offense != NOBODY) & ((ticks["offense"] != offense) | (ticks["direction"] == -direction))
    counts.update(ticks=len(ticks), judged_ticks=int((offense != NOBODY).sum()), wrong_ticks=int(wrong.sum()))
    return counts


def accuracy(games: Iterable[Game], forest: Records) -> dict[str, Any]:
    """The figures with their intervals, and the counts behind them, for each frame rate among the games."""
    by_rate = defaultdict(list)
    for game in games:
        rate = 1 / np.median(np.diff(game.frames.records["time"]))
        by_rate[f"{rate:.0f} Hz"].append(tally(game, forest))
    return {
        rate: {"games": len(tallies), "counts": dict(sum(tallies, Counter()))}
        | {
            name: by_game(ratio, range(len(tallies)), *([counts[key] for counts in tallies] for key in keys))
            for name, keys in FIGURES.items()
        }
        for rate, tallies in by_rate.items()
    }


def ratio(parts: NDArray[np.int64], wholes: NDArray[np.int64]) -> float:
    return float(parts.sum() / wholes.sum()) if wholes.sum() else np.nan
