"""The field under three models of control. The baselines are the same survey with other constants."""

import numpy as np
import polars as pl

from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.tables.timeline import NO_TICK, Array
from weakside.engine.events.space import AFTER, BEFORE
from weakside.engine.survey import Surveyor
from weakside.kernels.court import COURTS
from weakside.kernels.records import Records
from weakside.kernels.space.record import CELLS, Movement
from weakside.kernels.space.series import SUMMARY, ZONES, survey_rows
from weakside.kernels.space.value_shape import shape_at

# With no uncertainty, the first to arrive takes the cell.
KINEMATIC = Movement(indecision=0.0, growth=0.0, error_cost=0.0)
# With no momentum either, the first to arrive is the nearest.
CONTROLS = {"voronoi": KINEMATIC._replace(momentum=0.0), "kinematic": KINEMATIC, "probabilistic": Movement()}

AT_RIM = 6.0  # ft
CORNER_DEPTH = 14.0  # ft from the baseline
SUMMARIES = ("space", "holes", "ball_aware", "best", "largest", "count", "rim", "paint", "three", "corner")
STORED = ("space", "space_holes", "space_ball")  # the first three, as the engine told them for each tick


def in_paint(court: str, x: Array, y: Array) -> Array:
    return np.asarray((x < -COURTS[court].free_throw_x) & (abs(y) < COURTS[court].lane_half_width))


def in_corner(court: str, x: Array, y: Array) -> Array:
    threes = shape_at(court, np.array([x, y]))[1]
    return np.asarray(threes & (x < CORNER_DEPTH - COURTS[court].half_length))


def space_at(surveyor: Surveyor, scenes: Records, rows: Array) -> Array:
    """The first three `SUMMARIES` of those scenes."""
    nothing = np.empty((len(rows), 0), np.intp)
    return _survey(surveyor, scenes, rows, np.empty((0, CELLS), np.float32), nothing)[:, :3]


def _survey(surveyor: Surveyor, scenes: Records, rows: Array, zones: Array, asked: Array) -> Array:
    summaries = np.full((len(rows), len(SUMMARIES)), np.nan)
    survey_rows(scenes, rows.astype(np.intp), surveyor.record, zones, asked, summaries.ravel().view(SUMMARY))
    return summaries


def survey_game(game: StudiedGame, movement: Movement, asked: Array | None = None) -> pl.DataFrame:
    """`SUMMARIES` of the field, by tick: the first three around all studied ticks, the rest for the sampled.

    `asked` has a row of cells for each sampled tick, and each cell is replaced by the label of its hole.
    """
    surveyor = Surveyor(game.court, game.value_map, movement)
    x, y = surveyor.cells
    rim, threes = np.hypot(x + COURTS[game.court].hoop_x, y) < AT_RIM, shape_at(game.court, surveyor.cells)[1]
    zones = np.zeros((ZONES, CELLS), np.float32)
    zones[:, : len(x)] = rim, in_paint(game.court, x, y), threes, in_corner(game.court, x, y)

    summaries = np.full((len(game.scenes), len(SUMMARIES)), np.nan)
    if movement == Movement():
        summaries[:, :3] = game.ticks.select(STORED).to_numpy()
        lacking = np.isnan(summaries[:, 0])  # as in a folder from before the engine told space
    else:
        lacking = np.zeros(len(game.scenes) + 1, bool)
        lacking[game.timeline.around(np.flatnonzero(game.studied), [*BEFORE, 0, *AFTER])] = True
        lacking = lacking[:NO_TICK]
    lacking[game.sampled] = False
    summaries[lacking, :3] = space_at(surveyor, game.scenes, np.flatnonzero(lacking))
    asked = np.empty((len(game.sampled), 0), np.intp) if asked is None else asked
    summaries[game.sampled] = _survey(surveyor, game.scenes, game.sampled, zones, asked)
    return pl.DataFrame(summaries, SUMMARIES, orient="row")
