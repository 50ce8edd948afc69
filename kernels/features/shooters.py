"""How well a player shoots, from his type and his record.

    P(type) ∝ prior × Π P(sighting | type)^(its count, discounted)
    P(make) = (made + n × Σ P(type) × rate[type]) / (attempts + n)        in each zone, n = PRIOR_ATTEMPTS

A sighting is an attempt from a zone, or a tick spent in a part of the half court. No result is one.
"""

import math

import numpy as np

from weakside.kernels.compile import kernel
from weakside.kernels.court import ZONES, Court, beyond_arc, rim_distance, shot_zone
from weakside.kernels.records import NOBODY, OFFENSE, ON_COURT, SHOT, TICK, Record, Records
from weakside.kernels.routine import routine

# The share of shots made, by zone, from which skill is measured. It is set under a point below the NBA's of
# 2014-15, so that real shots keep the mean skill on which every shot net so far was trained.
LEAGUE_RATE = (0.599, 0.387, 0.399, 0.391, 0.344)
PRIOR_ATTEMPTS = (120.0, 150.0, 200.0, 200.0, 300.0)  # a player's own record counts for half at this many

TYPES = 12
ZONE_COUNT = len(ZONES)
# Where an attacker waits for the ball: four bands inside the arc, the last open-ended; outside it; a corner.
STATIONS, BAND = 6, 5.0
LAST_BAND, ARC, CORNER = 3, 4, 5
CORNER_DEPTH = 14.0  # ft from the baseline
HEAVE = 30.0  # ft: anyone throws one at the horn, and anyone passes through here

# Players of a type differ, and one tick is much like the last. So n sightings count as 1 / (1 / (n × worth)
# + 1 / most) independent ones. These were chosen to foretell season records from single training games.
ATTEMPT_WORTH, MOST_ATTEMPTS = 1.0, 20.0
TICK_WORTH, MOST_TICKS = 0.15, 8.0

# A player stops being a newcomer as his record nears this share of the longest among his teammates.
ESTABLISHED = 0.1

# `attempts` and `stations` are the logs of shares.
TYPE = np.dtype(
    [("rate", "f8", (ZONE_COUNT,)), ("attempts", "f8", (ZONE_COUNT,)), ("stations", "f8", (STATIONS,))]
)
SIGHTINGS = np.dtype([("attempts", "i4", (ZONE_COUNT,)), ("stations", "i4", (STATIONS,))])
SHOOTER = np.dtype(
    [
        ("height", "f8"),
        ("shots", "f8"),  # on his record
        ("made", "f8", (ZONE_COUNT,)),
        ("attempts", "f8", (ZONE_COUNT,)),
        ("prior", "f8", (TYPES,)),  # the log-probability of each type before the game, plus any constant
        ("weight", "f8", (TYPES,)),  # the probability of each now, times any constant
        ("skill", "f8", (ZONE_COUNT,)),
    ]
)


@routine
def discount(count: int, worth: float, most: float) -> float:
    """What each of `count` sightings counts for."""
    return worth / (1 + count * worth / most)


@routine
def rate_shooter(shooter: Record, seen: Record, types: Records) -> None:
    attempts = ticks = 0
    for zone in range(ZONE_COUNT):
        attempts += seen.attempts[zone]
    for station in range(STATIONS):
        ticks += seen.stations[station]
    per_attempt, per_tick = (
        discount(attempts, ATTEMPT_WORTH, MOST_ATTEMPTS),
        discount(ticks, TICK_WORTH, MOST_TICKS),
    )
    best, total = -math.inf, 0.0
    for kind in range(TYPES):
        fit = shooter.prior[kind]
        for zone in range(ZONE_COUNT):
            fit += per_attempt * seen.attempts[zone] * types[kind].attempts[zone]
        for station in range(STATIONS):
            fit += per_tick * seen.stations[station] * types[kind].stations[station]
        shooter.weight[kind], best = fit, max(best, fit)
    for kind in range(TYPES):
        shooter.weight[kind] = math.exp(shooter.weight[kind] - best)
        total += shooter.weight[kind]
    for zone in range(ZONE_COUNT):
        usual = 0.0
        for kind in range(TYPES):
            usual += shooter.weight[kind] * types[kind].rate[zone]
        made = shooter.made[zone] + PRIOR_ATTEMPTS[zone] * usual / total
        missed = shooter.attempts[zone] + PRIOR_ATTEMPTS[zone] - made
        shooter.skill[zone] = math.log(made / missed * (1 - LEAGUE_RATE[zone]) / LEAGUE_RATE[zone])


@kernel(_nrt=False)
def rate_shooters(shooters: Records, seen: Records, types: Records) -> None:
    for code in range(len(shooters)):
        rate_shooter(shooters[code], seen[code], types)


@routine
def count_sighting(seen: Record, court: Court, reading: Record, scene: Record, slot: int) -> bool:
    """Whether this reading says anything of the attacker in `slot`."""
    x, y = scene.xy[OFFENSE, slot, 0], scene.xy[OFFENSE, slot, 1]
    distance, has_ball = rim_distance(court, x, y), slot == scene.handler
    if not distance < HEAVE:
        return False
    if reading.kind == SHOT and has_ball:
        seen.attempts[shot_zone(distance, reading.value)] += 1
        return True
    if reading.kind != TICK or not scene.half_court or has_ball or scene.handler == NOBODY:
        return False
    if beyond_arc(court, x, y) > 0:
        seen.stations[CORNER if x + court.half_length < CORNER_DEPTH else ARC] += 1
    else:
        seen.stations[min(max(int(distance / BAND) - 1, 0), LAST_BAND)] += 1
    return True


@routine
def follow_reading(
    profiles: Records,
    court: Court,
    reading: Record,
    scene: Record,
    shooters: Records,
    seen: Records,
    types: Records,
    newcomer: float,
) -> None:
    """Fill PROFILEs, (2, 5), from the readings up to this one. Players go by code.

    A shot is rated knowing that he took it, since a man who takes a three is likelier to be a shooter.
    A missing record makes a newcomer, whose skill changes by `newcomer`, only beside teammates who have one.
    """
    for side in range(2):
        longest = 0.0
        for slot in range(ON_COURT):
            if scene.player[side, slot] != NOBODY:
                longest = max(longest, shooters[scene.player[side, slot]].shots)
        for slot in range(ON_COURT):
            code, profile = scene.player[side, slot], profiles[side, slot]
            if code == NOBODY:
                continue
            shooter = shooters[code]
            if side == OFFENSE and count_sighting(seen[code], court, reading, scene, slot):
                rate_shooter(shooter, seen[code], types)
            newness = max(1 - shooter.shots / (ESTABLISHED * longest), 0.0) if longest else 0.0
            profile.height = shooter.height
            for zone in range(ZONE_COUNT):
                profile.skill[zone] = shooter.skill[zone] + newness * newcomer


@kernel(_nrt=False)
def follow_shooters(
    profiles: Records,
    court: Court,
    readings: Records,
    scenes: Records,
    shooters: Records,
    seen: Records,
    types: Records,
    newcomer: float,
) -> None:
    for index in range(len(scenes)):
        follow_reading(
            profiles[index], court, readings[index], scenes[index], shooters, seen, types, newcomer
        )
