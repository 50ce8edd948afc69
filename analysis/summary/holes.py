"""Where an offense is finding room."""

from collections import defaultdict
from statistics import fmean

from weakside.analysis.possessions import PossessionRecord
from weakside.analysis.spots import attack_frame, spot_at
from weakside.analysis.summary.shapes import HoleSpot, moments
from weakside.engine.events import Hole

SPOTS_TOLD = 3
FEWEST_OPENINGS = 2


def hole_spots(records: list[PossessionRecord], court: str) -> list[HoleSpot]:
    by_spot: dict[str, list[Hole]] = defaultdict(list)
    for record in records:
        for hole in record.holes:
            by_spot[spot_at(court, hole).name].append(hole)
    spots = []
    for spot, holes in by_spot.items():
        x, y = (round(fmean(axis), 1) for axis in zip(*map(attack_frame, holes), strict=True))
        holes.sort(key=lambda hole: (not hole.used, -(hole.peak_mass or 0.0)))
        plays = moments((hole.possession, hole.start_time) for hole in holes)
        used = len({hole.possession for hole in holes if hole.used})
        spots.append(HoleSpot(spot, x, y, len(plays), used, plays))
    spots.sort(key=lambda spot: -spot.count)
    return [spot for spot in spots[:SPOTS_TOLD] if spot.count >= FEWEST_OPENINGS]
