"""The field under three models of control. The baselines are the same kernel with other constants."""

import numpy as np
import polars as pl

from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.tables.timeline import Array
from weakside.engine.valuers.survey import Surveyor
from weakside.kernels.court import COURTS
from weakside.kernels.space.record import WORTHWHILE, Movement
from weakside.kernels.space.value_shape import shape_at

# With no uncertainty, Clark's fold is a plain minimum and the first to arrive takes the cell.
KINEMATIC = Movement(indecision=1e-4, growth=0.0, error_cost=0.0)
# With no momentum either, the first to arrive is the nearest.
CONTROLS = {"voronoi": KINEMATIC._replace(momentum=0.0), "kinematic": KINEMATIC, "probabilistic": Movement()}

AT_RIM = 6.0  # ft
CORNER_DEPTH = 14.0  # ft from the baseline
SUMMARIES = ("space", "holes", "ball_aware", "best", "largest", "count", "rim", "paint", "three", "corner")


def in_paint(court: str, x: Array, y: Array) -> Array:
    return np.asarray((x < -COURTS[court].free_throw_x) & (abs(y) < COURTS[court].lane_half_width))


def in_corner(court: str, x: Array, y: Array) -> Array:
    threes = shape_at(court, np.array([x, y]))[1]
    return np.asarray(threes & (x < CORNER_DEPTH - COURTS[court].half_length))


def survey_game(game: StudiedGame, movement: Movement) -> pl.DataFrame:
    """`SUMMARIES` of the field, by tick: the first three for all ticks, the rest for the sampled ones."""
    surveyor = Surveyor(game.court, game.value_map, movement)
    x, y = surveyor.cells
    rim, threes = np.hypot(x + COURTS[game.court].hoop_x, y) < AT_RIM, shape_at(game.court, surveyor.cells)[1]
    zones = np.array([rim, in_paint(game.court, x, y), threes, in_corner(game.court, x, y)], np.float32)
    summaries = np.full((len(game.scenes), len(SUMMARIES)), np.nan)
    sampled = set(game.sampled.tolist())
    for row in range(len(game.scenes)):
        surveyor.count = 0
        in_holes, in_reach, for_ball = surveyor.survey(game.scenes, row)
        summaries[row, :3] = in_holes + in_reach, in_holes, for_ball
        if row in sampled:
            largest = surveyor.regions["mass"][: surveyor.count].max(initial=0)
            by_zone = zones @ np.maximum(surveyor.field - WORTHWHILE, 0)
            summaries[row, 3:] = surveyor.field.max(), largest, surveyor.count, *by_zone
    return pl.DataFrame(summaries, SUMMARIES, orient="row")
