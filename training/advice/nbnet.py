"""NBNet, as in "The Advantage of Doubling": the last second as a 17-channel image, and flat features.

The paper's text gives neither its 19 regions nor its layers' sizes. Those here are ours.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from weakside.engine.matchup import Player
from weakside.engine.models.shooter_types import LEAGUE_HEIGHT
from weakside.kernels.court import COURTS, LONG, MID_ENDS, RIM_ENDS, SHORT_ENDS, THREE
from weakside.kernels.features.shooters import LEAGUE_RATE
from weakside.kernels.records import OFFENSE, ON_COURT, TICK, Floats
from weakside.kernels.value.record import MATES, TEAMMATES
from weakside.training.corpus import TrackedGame

COURT = COURTS["nba"]  # the image is an NBA half court; a FIBA one fits inside it
DEPTH, WIDTH = 47, 50
REGIONS = 19
ACTIONS = 1 + REGIONS
TRAILS = 2 * ON_COURT + 1
CHANNELS = 1 + TRAILS + ON_COURT
PATCH, PADDING = 3, 1  # ft, of the first convolution
LAGS = np.linspace(1, 0, 6)  # s, oldest first
FADING_SECONDS = 0.5
BINNED, BINS, QUARTERS = 2 + 4 * ON_COURT, 5, 4  # two clocks, ten heights and ten weights, by quintile
LEAGUE_WEIGHT = 220.0  # lb
# A row: the trails' cells, each attacker's shooting along his, the flat features, and the teammates' regions.
PARTS = [TRAILS * len(LAGS), ON_COURT * len(LAGS), BINNED, 1, MATES]

DEEP, CORNER_DEPTH, HIGH_POST = 6.0, 14.0, 9.0  # ft: beyond the arc, from the baseline, from the hoop
WING = np.radians(25)


def beyond_arc(x: Floats, y: Floats) -> Floats:
    past: Floats = np.maximum(np.hypot(x + COURT.hoop_x, y) - COURT.arc_radius, np.abs(y) - COURT.corner_y)
    return past


def region_of(x: Floats, y: Floats) -> NDArray[np.intp]:
    """The rim; four parts of the paint; five of the midrange; six along the arc; and three far beyond it."""
    depth, right, past = x + COURT.hoop_x, y >= 0, beyond_arc(x, y)
    low, top = x + COURT.half_length < CORNER_DEPTH, np.arctan2(np.abs(y), depth) < WING
    paint = (np.abs(y) <= COURT.lane_half_width) & (x <= -COURT.free_throw_x)
    places = [np.hypot(depth, y) < RIM_ENDS, paint, past <= 0, past <= DEEP]
    regions = [
        0 * right,
        1 + right + 2 * (depth > HIGH_POST),
        np.select([low, top], [5 + right, 7], 8 + right),
        np.select([low, top], [10, 12], 14) + right,
    ]
    return np.asarray(np.select(places, regions, np.where(top, 16, 17 + right)), np.intp)


def rows_of(game: TrackedGame, readings: NDArray[np.intp]) -> Floats:
    """What NBNet's inputs are drawn from, for some of a game's ticks."""
    ticks, now = game.scenes[game.readings["kind"] == TICK], game.scenes[readings]
    every = np.arange(len(now))[:, None]
    spots = np.concatenate([ticks["xy"].reshape(-1, 2 * ON_COURT, 2), ticks["ball"][:, None, :2]], axis=1)
    began = ticks["elapsed"][np.searchsorted(ticks["run"], now["run"])]
    times = np.maximum(now["elapsed"][:, None] - LAGS, began[:, None])
    paths = [np.interp(times, ticks["elapsed"], path) for path in spots.reshape(len(ticks), -1).T]
    trails = np.nan_to_num(np.stack(paths, axis=1)).reshape(len(now), TRAILS, 2, len(LAGS))
    # The paper orders each team by position. Height is known more often, and says much the same.
    sizes = np.array([size_of(player) for player in game.players])[now["player"]]
    order = np.argsort(-sizes[..., 0], axis=2, kind="stable") + np.array([[0], [ON_COURT]])
    order = order.reshape(len(now), -1)
    trails[:, :-1] = trails[every, order]
    x, y = trails[:, :, 0], trails[:, :, 1]
    cells = np.floor(x + DEPTH).clip(0, DEPTH - 1) * WIDTH + np.floor(y + WIDTH / 2).clip(0, WIDTH - 1)

    rates = np.array(LEAGUE_RATE)
    shooting = 1 / (1 + (1 - rates) / rates * np.exp(-game.profiles["skill"][readings, OFFENSE]))
    x, y = x[:, :ON_COURT], y[:, :ON_COURT]
    zone = np.searchsorted([RIM_ENDS, SHORT_ENDS, MID_ENDS], np.hypot(x + COURT.hoop_x, y)).clip(max=LONG)
    mates = now["xy"][:, OFFENSE][every, np.array(TEAMMATES)[now["handler"]]]
    columns = [
        cells,
        shooting[every[..., None], order[:, :ON_COURT, None], np.where(beyond_arc(x, y) > 0, THREE, zone)],
        np.nan_to_num(np.column_stack([now["shot_clock"], now["game_clock"]]), nan=0.0),
        sizes.reshape(len(now), -1, 2)[every, order],
        now["period"].clip(1, QUARTERS) - 1,
        region_of(mates[..., 0], mates[..., 1]),
    ]
    return np.hstack([column.reshape(len(now), -1) for column in columns], dtype=np.float32)


def size_of(player: Player) -> tuple[float, float]:
    return player.height or LEAGUE_HEIGHT, player.weight or LEAGUE_WEIGHT


class NBNet(nn.Module):
    """Of its 20 actions, staying and the regions of the four teammates are valid. It gives those five."""

    quintiles: Tensor
    court: Tensor
    fading: Tensor

    def __init__(self, rows: Floats, level: float) -> None:
        """The flat features are binned by the quintiles of `rows`, and values start at `level`."""
        super().__init__()
        flat = rows[:, sum(PARTS[:2]) : sum(PARTS[:3])]
        x, y = np.mgrid[0.5 - DEPTH : 0, 0.5 - WIDTH / 2 : WIDTH / 2].astype(np.float32)
        for name, constant in {
            "quintiles": np.quantile(flat, np.arange(1, BINS) / BINS, axis=0).T,
            "court": region_of(x, y) / REGIONS * (np.arange(CHANNELS) == 0)[None, :, None, None],
            "fading": np.exp(-LAGS / FADING_SECONDS),
        }.items():
            self.register_buffer(name, torch.tensor(constant, dtype=torch.float32))
        self.patches = nn.Conv2d(CHANNELS, 16, PATCH, stride=PATCH, padding=PADDING)
        self.sight = nn.Sequential(
            nn.ReLU(),
            *(nn.Conv2d(16, 32, 3, stride=2), nn.ReLU()),
            *(nn.Conv2d(32, 32, 3, stride=2), nn.ReLU()),
            nn.Flatten(),
        )
        self.facts = nn.Sequential(nn.Linear(BINNED * BINS + QUARTERS, 32), nn.ReLU())
        self.joint = nn.Sequential(nn.Linear(32 * 3 * 3 + 32, 64), nn.ReLU())
        self.value, self.advantage = nn.Linear(64, 1), nn.Linear(64, ACTIONS)
        nn.init.constant_(self.value.bias, level)

    def dots(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The cells and shades of the channels after the court's, each (rows, channels, lags)."""
        cells, shooting = torch.split(rows, PARTS, dim=1)[:2]
        cells = cells.long().view(-1, TRAILS, len(LAGS))
        cells = torch.cat([cells, cells[:, :ON_COURT]], dim=1)
        shades = torch.cat([self.fading.repeat(len(rows), TRAILS), shooting], dim=1).view(cells.shape)
        painted_over = (cells[..., None] == cells[..., None, :]).triu(1).any(-1)
        return cells, shades * ~painted_over

    def first_layer(self, rows: Tensor) -> Tensor:
        """`patches` applied to the image, without drawing it: all but a hundred of its pixels are fixed."""
        cells, shades = self.dots(rows)
        x, y = cells // WIDTH + PADDING, cells % WIDTH + PADDING
        channel = torch.arange(1, CHANNELS, device=rows.device)[:, None]
        weights = self.patches.weight.flatten(1).T.contiguous()
        marks = nn.functional.embedding((channel * PATCH + x % PATCH) * PATCH + y % PATCH, weights)
        court = self.patches(self.court).permute(0, 2, 3, 1)
        _, height, width, filters = court.shape
        image = torch.arange(len(rows), device=rows.device)[:, None, None]
        places = (image * height + x // PATCH) * width + y // PATCH
        out: Tensor = court.repeat(len(rows), 1, 1, 1)
        out.view(-1, filters).index_add_(0, places.flatten(), (marks * shades[..., None]).view(-1, filters))
        return out.permute(0, 3, 1, 2)

    def forward(self, rows: Tensor) -> Tensor:
        *_, flat, quarter, regions = torch.split(rows, PARTS, dim=1)
        bins = nn.functional.one_hot((flat[:, :, None] > self.quintiles).sum(2), BINS).flatten(1)
        facts = torch.cat([bins, nn.functional.one_hot(quarter[:, 0].long(), QUARTERS)], dim=1).float()
        joint = self.joint(torch.cat([self.sight(self.first_layer(rows)), self.facts(facts)], dim=1))
        valid = nn.functional.pad(1 + regions.long(), (1, 0))
        q: Tensor = (self.value(joint) + self.advantage(joint)).gather(1, valid)
        return q
