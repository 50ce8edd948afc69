"""A team's sets: the half-court openings that it runs in both its odd and its even games."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from weakside.analysis.scouting.paths import (
    FEWEST_RUNS,
    MIRROR,
    Paths,
    aligned,
    distances,
    nearest,
    repeated,
)
from weakside.analysis.scouting.set_moves import USUAL, Move, moves_of, title_of
from weakside.analysis.scouting.set_names import NamedSet, named_sets, save_name
from weakside.analysis.scouting.team import surnames_of
from weakside.analysis.tables.openings import SECONDS
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

POSSESSION = ["game_id", "possession"]


@dataclass(frozen=True)
class TeamSet:
    """`path` has the ball and then players 1 to 5, on the side where it is run most.

    `runs` has game_id, possession, time, `player_ids` and `holders` in those roles, `mirrored`, and
    `gap`: the feet from `path`.
    """

    id: str
    given_name: str | None
    title: str  # from its moves
    path: Paths
    moves: list[Move]
    men: list[str | None]  # who usually fills each role
    runs: pl.DataFrame

    @property
    def name(self) -> str:
        return self.given_name or f"{self.title} ({self.id})"


def find_sets(analysis: Analysis, team_id: str) -> list[TeamSet]:
    """The commonest first."""
    named = [each for each in named_sets(analysis.folder) if each.team_id == team_id]
    return _find(analysis, team_id, tuple((each.id, each.name, tuple(each.path)) for each in named))


def sets_of(analysis: Analysis, team_id: str) -> pl.DataFrame:
    """game_id, possession, set_id and `set` (its name), for each possession that opened with a set."""
    schema = {"game_id": pl.String, "possession": pl.Int64, "set_id": pl.String, "set": pl.String}
    runs = [
        each.runs.select(*POSSESSION, set_id=pl.lit(each.id), set=pl.lit(each.name))
        for each in find_sets(analysis, team_id)
    ]
    return pl.concat([pl.DataFrame(schema=schema), *runs])


def name_set(folder: Path | Analysis, team_id: str, set_id: str, name: str) -> None:
    """`set_id` may also be the name that the set has now. An empty name takes that away."""
    analysis = folder if isinstance(folder, Analysis) else Analysis(folder)
    known = [each for each in named_sets(analysis.folder) if each.team_id == team_id]
    known += [
        NamedSet(team_id, each.id, "", each.path.ravel().astype(float).round(3).tolist())
        for each in find_sets(analysis, team_id)
        if not each.given_name
    ]
    wanted = set_id.strip().casefold()
    chosen = next((each for each in known if wanted in (each.id, each.name.casefold() or None)), None)
    if chosen is None:
        ids = ", ".join(each.id for each in known)
        raise WeaksideError(f"the team has no set {set_id[:40]!r}" + (f"; its sets are {ids}" if ids else ""))
    save_name(analysis.folder, NamedSet(team_id, chosen.id, " ".join(name.split()), chosen.path))


@lru_cache(maxsize=1)
def team_openings(analysis: Analysis, team_id: str) -> pl.DataFrame:
    """Those outside garbage time, and whether each is in an `odd` game of the team's."""
    ours = pl.col("team_id") == team_id
    telling = analysis.table("possessions").lazy().filter(ours, "telling").select(POSSESSION)
    rows = analysis.scan("openings").filter(ours).join(telling, on=POSSESSION, how="semi").collect()
    return rows.sort(POSSESSION).with_columns(odd=pl.col("game_id").rank("dense") % 2 == 1)


def paths_of(openings: pl.DataFrame) -> Paths:
    axes = [openings[axis].explode(empty_as_null=False).to_numpy() for axis in "xy"]
    return np.stack(axes, axis=1).astype(np.float32).reshape(-1, 6, len(SECONDS), 2)


@lru_cache(maxsize=64)
def _find(
    analysis: Analysis, team_id: str, named: tuple[tuple[str, str, tuple[float, ...]], ...]
) -> list[TeamSet]:
    openings = team_openings(analysis, team_id)
    paths, odd = paths_of(openings), openings["odd"].to_numpy()
    means = [np.array(path, np.float32).reshape(paths.shape[1:]) for _, _, path in named]
    means += repeated(paths, odd, means)
    belongs = nearest(paths, means)
    heights = dict(analysis.table("players").select("player_id", "height").drop_nulls().iter_rows())
    screens = analysis.scan("actions").filter(team_id=team_id).drop_nulls("screener_id")
    actions = screens.select(*POSSESSION, "time", "kind", "player_id", "screener_id").collect()
    surnames = surnames_of(analysis, team_id)
    ids, sets = [each[0] for each in named], []
    for index, mean in enumerate(means):
        own = belongs == index
        # A named set has passed the test before, so it need only still be run.
        if min((own & odd).sum(), (own & ~odd).sum()) < (1 if index < len(named) else FEWEST_RUNS):
            continue
        path, runs = _in_roles(openings.filter(own), paths[own], mean, heights)
        if index < len(named):
            id, given_name = named[index][:2]
        else:
            id, given_name = _new_id(runs, ids), None
            ids.append(id)
        moves = moves_of(path, runs, actions)
        men = _usual_men(runs)
        called = [surnames[man] if man else f"the {role}" for role, man in enumerate(men, 1)]
        title = title_of(path, moves, analysis.court, called)
        sets.append(TeamSet(id, given_name, title, path, moves, men, runs))
    return sorted(sets, key=lambda each: (-len(each.runs), each.id))


def _in_roles(
    openings: pl.DataFrame, paths: Paths, mean: Paths, heights: dict[str, float]
) -> tuple[Paths, pl.DataFrame]:
    """Number the four without the ball from the shortest to the tallest, as a coach would."""
    _, places, mirrored = aligned(paths, mean)
    if 2 * mirrored.sum() > len(paths):
        mean, mirrored = mean * MIRROR, ~mirrored
    players = np.take_along_axis(np.array(openings["player_ids"].to_list()), places[:, 1:] - 1, axis=1)
    tall = [np.mean([heights[id] for id in role if id in heights] or [0]) for role in players.T[1:]]
    order = np.append(0, 1 + np.argsort(tall, kind="stable"))
    roles = np.column_stack([np.argsort(places[:, 1:][:, order], axis=1), np.full(len(paths), -1)])
    runs = openings.select(*POSSESSION, "period", "time", "game_clock").with_columns(
        pl.Series("player_ids", players[:, order].tolist()),
        pl.Series("holders", np.take_along_axis(roles, np.array(openings["holders"].to_list()), 1).tolist()),
        pl.Series("mirrored", mirrored),
        pl.Series("gap", distances(paths, mean[None])[:, 0]),
    )
    return mean[np.append(0, order + 1)], runs


def _usual_men(runs: pl.DataFrame) -> list[str | None]:
    tops = [Counter(role).most_common(1)[0] for role in zip(*runs["player_ids"].to_list(), strict=True)]
    return [man if count > USUAL * len(runs) else None for man, count in tops]


def _new_id(runs: pl.DataFrame, taken: list[str]) -> str:
    """From its most typical run, so that an id on an old page cannot come to mean another set."""
    digest = hashlib.sha256(repr(runs.sort("gap").select(POSSESSION).row(0)).encode()).hexdigest()
    return next(id for start in range(0, len(digest), 4) if (id := digest[start : start + 4]) not in taken)
