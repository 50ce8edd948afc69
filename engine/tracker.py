"""The half of the engine that reads the game: frames in, readings and scenes out."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from weakside import model_artifacts
from weakside.engine.errors import WeaksideError
from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.engine.matchup import Matchup, Player
from weakside.kernels.compile import source_digest
from weakside.kernels.court import COURTS
from weakside.kernels.records import FRAME, MAX_PLAYERS, NOBODY, READING, SCENE, Records, copied
from weakside.kernels.tracker import step
from weakside.kernels.tracker.forest import NODE, lay_out
from weakside.kernels.tracker.intake import SLOWEST_STEP, Codes
from weakside.kernels.tracker.state import FEATURES_VERSION, HISTORY, OUTPUT, STATE
from weakside.kernels.unchecked import unchecked

log = logging.getLogger(__name__)

SHIPPED = Path(model_artifacts.__file__).parent / "reading"
FOREST = "forest.npz"
OUTDATED = range(2, FEATURES_VERSION)  # of released versions, whose model folders must still load
END_OF_GAME = -1

read_frames = unchecked(step.read_frames)


@cache
def load_forest(folder: Path = SHIPPED) -> Records:
    """The tracker's classifiers. Kernels check no bounds, so a file that does not fit is refused here."""
    try:
        with np.load(folder / FOREST) as file:
            forest: Records = file["nodes"]
            version = file["features_version"].item()
    except (OSError, ValueError, KeyError, BadZipFile):
        raise WeaksideError(f"the model folder {folder} has no readable {FOREST}") from None
    if version in OUTDATED and folder != SHIPPED:
        log.warning(
            "The classifiers in %s are outdated, so the shipped ones are used: run `weakside train reading`.",
            folder,
        )
        return load_forest()
    if forest.dtype != NODE or version != FEATURES_VERSION:
        raise WeaksideError(
            f"the models in {folder} do not match this version of Weakside. Run `weakside train` again."
        )
    return lay_out(forest)


class Tracker:
    """Finds ends, possessions, handlers, passes and shots, causally. It is all that training needs."""

    def __init__(
        self, matchup: Matchup, forest: Records | None = None, known: Mapping[str, Player] | None = None
    ) -> None:
        self._known = known or {}
        self.players: list[Player] = []  # by code
        self._teams = matchup.home, matchup.away
        self._codes: dict[tuple[int, str], int] = {}
        self._lineups: tuple[Lineup, ...] = ()
        self._lineup_codes = np.zeros((0, 2, MAX_PLAYERS), np.int32)
        self._forest = load_forest() if forest is None else forest
        self._memory = bytearray(STATE.itemsize)
        self._state = np.frombuffer(self._memory, STATE)
        self._state["court"] = COURTS[matchup.court]
        self._state["frame_step"] = SLOWEST_STEP
        self._out = np.zeros(1, OUTPUT)
        self.readings, self.scenes = self._out["readings"][0], self._out["scenes"][0]

    def advance(self, frames: Frames, position: int) -> tuple[int, int]:
        """Read from `position` until the output is full: (the next position, how many readings were made).

        They are the first of `readings` and `scenes`, until the next call.
        """
        if frames.lineups is not self._lineups and (lineups := tuple(frames.lineups)) != self._lineups:
            self._lineup_codes, self._lineups = self._encode(lineups), lineups
        records = np.ascontiguousarray(frames.records, FRAME)
        return read_frames(self._state, self._out, self._forest, records, self._lineup_codes, position)

    def end(self) -> int:
        """Close whatever is open, and return how many readings that made."""
        return self.advance(Frames(unknown_frames(0), self._lineups), END_OF_GAME)[1]

    def read(self, frames: Frames) -> tuple[Records, Records]:
        """The READINGs that these frames settle, and their SCENEs."""
        position, readings, scenes = 0, bytearray(), bytearray()
        while position < len(frames):
            position, count = self.advance(frames, position)
            readings += self.readings[:count].tobytes()
            scenes += self.scenes[:count].tobytes()
        return np.frombuffer(readings, READING), np.frombuffer(scenes, SCENE)

    def finish(self) -> tuple[Records, Records]:
        count = self.end()
        return copied(self.readings[:count]), copied(self.scenes[:count])

    def _encode(self, lineups: Sequence[Lineup]) -> Codes:
        codes = np.full((len(lineups), 2, MAX_PLAYERS), NOBODY, np.int32)
        for index, lineup in enumerate(lineups):
            for side, ids in enumerate(lineup):
                codes[index, side, : len(ids)] = [self._code(side, id) for id in ids]
        return codes

    def _code(self, side: int, id: str) -> int:
        if (side, id) not in self._codes:
            self._codes[side, id] = len(self.players)
            listed = (entry for entry in self._teams[side].players if entry.id == id)
            self.players.append(next(listed, self._known.get(id) or Player(id)))
        return self._codes[side, id]

    @property
    def version(self) -> str:
        """Differs between trackers that cannot share a snapshot."""
        return source_digest(Path(step.__file__))

    def last_frame(self) -> tuple[float, int, float] | None:
        """Its time, period and game clock."""
        if not (count := self._state["count"].item()):
            return None
        row = self._state["history"][0, (count - 1) % HISTORY]
        return self._state["last_time"].item(), int(row["period"]), float(row["game_clock"])

    def snapshot(self) -> Any:
        return bytes(self._memory), list(self._codes)

    def restore(self, snapshot: Any) -> None:
        self._memory[:], players = snapshot
        for side, id in players:
            self._code(side, id)

    def continue_from(self, possession: int) -> None:
        self._state["possession"] = possession
