"""The passes and screens that most runs of a set share, and what a coach would call it."""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from weakside.analysis.scouting.paths import Paths
from weakside.analysis.spots import spot_of
from weakside.analysis.tables.openings import NOBODY, SECONDS

USUAL = 1 / 3  # of the runs: the detectors miss screens, and a set has options
HAND_TO_HAND = 7.0  # ft between the means of two men


class Move(NamedTuple):
    """From the role `giver` to `taker` (0 to 4), at `step`, an index of `SECONDS`."""

    step: int
    kind: Literal["pass", "handoff", "pick", "off_ball_screen"]
    giver: int
    taker: int


def moves_of(path: Paths, runs: pl.DataFrame, actions: pl.DataFrame) -> list[Move]:
    """In order. `actions` are the team's that have a screener."""
    moves, holder = [], 0
    for step, held in enumerate(np.array(runs["holders"].to_list()).T):
        counts = Counter(held[held != NOBODY].tolist()).most_common(1)
        if step and counts and counts[0][0] != holder and counts[0][1] >= USUAL * len(runs):
            taker = counts[0][0]
            gap = np.linalg.norm(path[holder + 1] - path[taker + 1], axis=1)[step - 1 : step + 1].min()
            moves.append(Move(step, "handoff" if gap < HAND_TO_HAND else "pass", holder, taker))
            holder = taker

    def role(column: str) -> pl.Expr:
        return pl.coalesce(
            pl.when(pl.col("player_ids").list.get(index) == pl.col(column)).then(index) for index in range(5)
        )

    screens = (
        runs.lazy()
        .select("game_id", "possession", "player_ids", began="time")
        .join(actions.lazy().filter(pl.col("kind") != "handoff"), on=["game_id", "possession"])
        .with_columns(step=(pl.col("time") - pl.col("began")).round() - SECONDS[0])
        .filter(pl.col("step").is_between(0, len(SECONDS) - 1))
        .group_by("kind", giver=role("screener_id"), taker=role("player_id"))
        .agg(pl.col("step").median().round().cast(pl.Int64), runs=pl.col("began").n_unique())
        .filter(pl.col("runs") >= USUAL * len(runs))
        .drop_nulls()
        .collect(engine="in-memory")
    )
    moves += [Move(*row) for row in screens.select(Move._fields).iter_rows()]
    return sorted(moves, key=lambda move: (move.step, move.kind not in ("pass", "handoff"), move))


def sentence_of(path: Paths, moves: list[Move], court: str) -> str:
    def told(move: Move) -> str:
        giver, taker = move.giver + 1, move.taker + 1
        where = spot_of(court, *path[taker, move.step]).phrase
        return {
            "pass": f"{giver} to {taker} {where}",
            "handoff": f"{giver} hands off to {taker}",
            "pick": f"{giver} picks for {taker}",
            "off_ball_screen": f"{giver} screens for {taker}",
        }[move.kind]

    return ", ".join(map(told, moves)) + "." if moves else "1 keeps the ball."


def title_of(path: Paths, moves: list[Move], court: str, men: list[str]) -> str:
    """Where it takes the ball, such as "Elbow entry to Bosh". `men` says what to call each role."""
    picks = [move for move in moves if move.kind == "pick"]
    passes = [move for move in moves if move.kind in ("pass", "handoff")]
    if not (picks or passes):
        return f"{men[0]} off the dribble"
    last = (picks or passes)[-1]
    man, spot = men[last.taker], spot_of(court, *path[last.taker + 1, last.step]).name.split()[-1]
    if picks:
        double = sum(pick.taker == last.taker for pick in picks) > 1
        pick = f"{'double' if double else 'high' if spot == 'top' else 'side'} pick for {man}"
        before = [move.kind for move in passes if move.step <= last.step]
        lead_in = "Handoff" if "handoff" in before else "Swing" if len(before) > 1 else None
        return f"{lead_in} into a {pick}" if lead_in else pick[0].upper() + pick[1:]
    if last.kind == "handoff":
        return f"Handoff to {man}"
    place = "post" if spot in ("rim", "paint", "baseline") else spot
    return f"Swing to {man}, {place}" if len(passes) > 1 else f"{place.capitalize()} entry to {man}"
