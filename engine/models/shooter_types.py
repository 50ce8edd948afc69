"""The types of shooter in a league, and which of them a roster entry points to."""

import math
import re
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from weakside import model_artifacts
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player
from weakside.kernels.court import THREE, ZONES
from weakside.kernels.features.shooters import STATIONS, TYPES

Array = NDArray[np.float64]
Share = Annotated[float, Meta(gt=0, lt=1)]
Spread = Annotated[float, Meta(gt=0)]
ByZone = Annotated[list[Share], Meta(min_length=len(ZONES), max_length=len(ZONES))]

SHOOTERS = "shooters.json"
SHIPPED_TYPES = Path(model_artifacts.__file__).parent / "default" / SHOOTERS
LEAGUE_HEIGHT = 79.0  # inches
USUAL_SHOTS = 450.0  # in a player's season
MOST_SHOTS = 60.0  # players of a type differ, so no record tells his type better than this many shots would
TAILS = 10  # degrees of freedom

# From point guard to centre, as coaches number them.
POSITIONS = {
    name: number
    for number, names in {
        1.0: "1 pg point pointguard",
        1.5: "g guard",
        2.0: "2 sg shootingguard",
        2.5: "w wing gf fg",
        3.0: "3 sf smallforward",
        3.5: "f forward",
        4.0: "4 pf powerforward",
        4.5: "big post fc cf",
        5.0: "5 c center centre pivot",
    }.items()
    for name in names.split()
}


class ShooterType(msgspec.Struct):
    share: Share  # of the league's players
    position: float
    height: float
    position_spread: Spread
    height_spread: Spread
    rate: ByZone  # the share of his shots that he makes
    mix: ByZone  # where they come from, in the scorer's zones
    attempts: ByZone  # and as tracked: a layup leaves the hand further out
    stations: Annotated[list[Share], Meta(min_length=STATIONS, max_length=STATIONS)]


class ShooterTypes(msgspec.Struct):
    types: Annotated[list[ShooterType], Meta(min_length=TYPES, max_length=TYPES)]
    heights: tuple[float, float, float, float, float]  # by position
    newcomer: float  # log-odds

    def height_of(self, player: Player) -> float:
        if player.height:
            return player.height
        position = position_of(player)
        return LEAGUE_HEIGHT if position is None else float(np.interp(position, range(1, 6), self.heights))

    def prior(self, player: Player) -> Array:
        """Each type's log-probability, plus a constant, given his size and where he has shot from."""
        fits = []
        if (position := position_of(player)) is not None:
            fits.append([size_fit(position, each.position, each.position_spread) for each in self.types])
        if player.height:
            fits.append([size_fit(player.height, each.height, each.height_spread) for each in self.types])
        # Position and height say much the same, so together they count once.
        size = np.mean(fits, axis=0) if fits else 0.0
        mix = mix_fit(
            record_of(player)[1], np.array([each.mix for each in self.types]), player.two_attempts or 0.0
        )
        return np.asarray(np.log([each.share for each in self.types]) + size + mix)


def size_fit(size: float, centre: float, spread: float) -> float:
    """A log-density with heavy tails (Student's t), so that one odd size rules no type out."""
    return -(TAILS + 1) / 2 * math.log1p(((size - centre) / spread) ** 2 / TAILS) - math.log(spread)


def position_of(player: Player) -> float | None:
    """`PF`, `Guard` or `4` as a number from 1 to 5. In `F-C` or `SG/SF` the first counts double."""
    words = re.findall(r"[a-z]+|\d+", (player.position or "").lower())
    if "".join(words) in POSITIONS and len(words[0]) > 1:  # "point guard" is one position, and "F-C" two
        words = ["".join(words)]
    numbers = [POSITIONS[word] for word in words if word in POSITIONS]
    return (numbers[0] + sum(numbers)) / (1 + len(numbers)) if numbers else None


def record_of(player: Player) -> Array:
    """His makes and his attempts, (2, zones); NaN in a zone that is not known."""
    record = np.full((2, len(ZONES)), np.nan)
    for index, zone in enumerate(ZONES):
        made, attempts = getattr(player, f"{zone}_made"), getattr(player, f"{zone}_attempts")
        if made is not None and attempts is not None and 0 <= made <= attempts < math.inf:
            record[:, index] = made, attempts
    return record


def mix_fit(attempts: Array, mixes: Array, other_twos: float = 0.0) -> Array:
    """The log-likelihood of a record's attempts, and twos of no known zone, under `mixes` (types, zones).

    Counts are Poisson, with a total that is exponential a priori. So many threes show a shooter even in a
    record that has no other zone.
    """
    known = ~np.isnan(attempts)
    fit = np.log(mixes[:, known]) @ attempts[known] + other_twos * np.log(1 - mixes[:, THREE])
    counted = known | (np.arange(len(ZONES)) != THREE) if other_twos else known
    shots = attempts[known].sum() + other_twos
    fit -= shots * np.log(mixes[:, counted].sum(axis=1) + 1 / USUAL_SHOTS)
    return np.asarray(fit * MOST_SHOTS / (MOST_SHOTS + shots))


def read_types(path: Path = SHIPPED_TYPES) -> ShooterTypes:
    try:
        return msgspec.json.decode(path.read_bytes(), type=ShooterTypes)
    except (OSError, msgspec.DecodeError) as error:
        raise WeaksideError(f"{path} does not hold this version's types of shooter: {error}") from None
