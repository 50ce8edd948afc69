"""What every reader shares: from instants and the players seen in them to a `Game`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from weakside.engine.errors import WeaksideError
from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds.archives import no_tracking
from weakside.feeds.basketball.whole_game import NotBasketball, checked
from weakside.feeds.coordinates import Coordinates
from weakside.feeds.game import Game
from weakside.feeds.providers.balls import ball_in_play
from weakside.kernels.files.sightings import BALL, IGNORED, Codes, place_sightings
from weakside.kernels.records import MAX_PLAYERS, Floats

Numbers = NDArray[np.float64]
Indexes = NDArray[np.int64]
Person = tuple[int, str]  # HOME, AWAY, BALL or IGNORED, and an id

HOME, AWAY = 0, 1
MAX_FRAMES = 1_000_000  # over four hours at 60 Hz
MAX_PEOPLE = 2_000
MOST_BALLS = 32
FEWEST_IN_A_PERIOD = 10  # frames
SAME_DAY = 12 * 3600.0  # s from the game's middle: a time further off is in another unit, or a glitch
BREAK = 60.0  # s allowed for an interval whose length the file does not tell
FARTHEST = 100.0  # ft from centre court along any axis: beyond it lies no arena floor
RATE = " If a table's time column counts frames, give its mapping a `rate` (docs/formats.md)."
REMEDIES = {
    "coordinates": " Describe the file in a mapping (docs/formats.md).",
    "speed": RATE,
    "time_unit": RATE,
}


@dataclass
class Instants:
    """A file's frames, in any order. Each owns `sizes` sightings from `first_rows` on."""

    time: Numbers
    period: Numbers
    game_clock: Numbers
    shot_clock: Numbers
    first_rows: Indexes
    sizes: Indexes


@dataclass
class Sightings:
    """One row for each player or ball seen. `who` indexes `people`."""

    people: Sequence[Person]
    who: Codes
    xyz: Numbers  # in the provider's coordinates
    errors: Floats = field(default_factory=lambda: np.empty(0, np.float32))  # ft
    extrapolated: NDArray[np.bool_] = field(default_factory=lambda: np.empty(0, np.bool_))


def assemble(
    path: Path,
    game_id: str,
    teams: tuple[Team, Team],
    instants: Instants,
    sightings: Sightings,
    coordinates: Coordinates,
    dropped: dict[str, int],
) -> Game:
    """One frame for each time, in order. `dropped` counts the frames that the reader already left out."""
    time = carried_on(instants.time, instants.period)
    kept, left_out = in_order(time)
    refuse_too_many(len(kept), path)

    teams, people = with_own_ids(teams, sightings)
    ids, codes, home_count = number_players(people)
    who = codes[sightings.who]
    balls = np.flatnonzero(who == BALL)
    x, y, z = sightings.xyz[balls].T
    who[balls[(x == 0) & (y == 0) & (z <= 0)]] = IGNORED  # how providers write a ball that they lost
    if len(np.unique(sightings.who[who == BALL])) > 1:
        who[spare_balls(time[kept], instants.first_rows[kept], instants.sizes[kept], who, sightings)] = (
            IGNORED
        )

    records = unknown_frames(len(kept))
    records["time"] = time[kept]
    period = instants.period[kept]
    records["period"] = np.where((period >= 1) & (period < 100), period, 0)
    for name, clock in (("game_clock", instants.game_clock[kept]), ("shot_clock", instants.shot_clock[kept])):
        records[name] = np.where((clock >= 0) & (clock < np.inf), clock, np.nan)
    changes = np.empty((len(kept), 2, MAX_PLAYERS), np.int32)
    xyz = coordinates.to_court(sightings.xyz)
    count = place_sightings(
        records,
        instants.first_rows[kept],
        instants.sizes[kept],
        who,
        xyz,
        farthest(xyz),
        sightings.errors,
        sightings.extrapolated,
        home_count,
        changes,
    )
    lineups: dict[Lineup, int] = {}
    numbers = [
        lineups.setdefault(Lineup(*(tuple(ids[c] for c in side if c >= 0) for side in sides)), len(lineups))
        for sides in changes[:count].tolist()
    ]
    if not any(lineup.home or lineup.away for lineup in lineups):
        raise no_tracking(path)
    records["lineup"] = np.array(numbers)[records["lineup"]]

    home, away = with_seen(teams[HOME], ids[:home_count]), with_seen(teams[AWAY], ids[home_count:])
    reasons = {reason: dropped.get(reason, 0) + left_out.get(reason, 0) for reason in dropped | left_out}
    game = Game(
        game_id,
        Matchup(home, away, coordinates.court),
        Frames(records, tuple(lineups)),
        {reason: count for reason, count in reasons.items() if count},
    )
    try:
        return checked(game, coordinates)
    except NotBasketball as error:
        remedy = REMEDIES.get(error.fault.code, "")
        raise WeaksideError(f"{path}: {error.fault.message}.{remedy}") from None


def farthest(xyz: Floats) -> float:
    """Where a position becomes a glitch: further out for a file in a finer unit than it was taken to be."""
    sample = np.abs(xyz[:: len(xyz) // 10_000 + 1, :2]).max(axis=1)
    sample = sample[np.isfinite(sample)]
    usual = float(np.median(sample)) if len(sample) else 0.0
    return FARTHEST if usual < FARTHEST / 2 else 100 * usual


def refuse_too_many(frames: int, path: Path) -> None:
    if frames > MAX_FRAMES:
        raise WeaksideError(f"{path} has more than {MAX_FRAMES:,} frames: give one game at a time.")


def refuse_a_crowd(people: int, path: Path) -> None:
    if people > MAX_PEOPLE:
        raise WeaksideError(f"{path} has more than {MAX_PEOPLE:,} different player ids.")


def carried_on(time: Numbers, period: Numbers, interval: float = BREAK) -> Numbers:
    """Times that start again with a period, made to run on after an `interval`."""
    known = np.isfinite(time) & (period >= 1) & (period < 100)
    # Rows that name no period go with those above them.
    if known.any() and not known.all():
        period = period[np.maximum.accumulate(np.where(known, np.arange(len(time)), known.argmax()))]
    before, named = None, period[known]
    for number in np.unique(np.append(named[:1], named[1:][named[1:] != named[:-1]])):
        inside = (period == number) & np.isfinite(time)
        if inside.sum() < FEWEST_IN_A_PERIOD:
            continue
        # Quantiles, because a few moments in a game have a wild time or the wrong period.
        overlaps = before is not None and time[inside].min() < time[before].max()
        if overlaps and np.quantile(time[inside], 0.1) < np.quantile(time[before], 0.9):
            later = np.isfinite(time) & (period >= number)
            time = time + later * (span(time[before])[1] + interval - span(time[inside])[0])
        before = inside
    return time


def span(times: Numbers) -> tuple[float, float]:
    """The first and the last time, leaving out wild ones."""
    low, high = np.quantile(times, [0.1, 0.9])
    times = times[(times >= low - 10 * (high - low)) & (times <= high + 10 * (high - low))]
    return times.min(), times.max()


def rows_of(first_rows: Indexes, sizes: Indexes) -> Indexes:
    """All the rows of some frames, in the frames' order."""
    return np.arange(sizes.sum()) + np.repeat(first_rows - np.cumsum(sizes) + sizes, sizes)


def spare_balls(
    time: Numbers, first_rows: Indexes, sizes: Indexes, who: Codes, sightings: Sightings
) -> Indexes:
    """The sightings of balls that are not the one in play."""
    frame = np.repeat(np.arange(len(sizes)), sizes)
    rows = rows_of(first_rows, sizes)
    xy, is_ball = sightings.xyz[rows, :2], who[rows] == BALL
    is_player = (who[rows] >= 0) & np.isfinite(xy).all(axis=1)
    sums = [np.bincount(frame[is_player], xy[is_player, axis], len(sizes)) for axis in range(2)]
    centre = np.stack(sums, axis=1) / np.bincount(frame[is_player], minlength=len(sizes)).clip(1)[:, None]
    codes = np.unique(sightings.who[rows[is_ball]])
    if len(codes) > MOST_BALLS or np.bincount(frame[is_ball]).max(initial=0) < 2:
        return rows[:0]  # one ball that a tracker keeps renaming
    number = np.searchsorted(codes, sightings.who[rows[is_ball]])
    balls = np.full((len(codes), len(sizes), 2), np.nan)
    balls[number, frame[is_ball]] = xy[is_ball]
    return np.asarray(rows[is_ball][number != ball_in_play(time, balls, centre)[frame[is_ball]]])


def in_order(times: Numbers) -> tuple[Indexes, dict[str, int]]:
    """The first frame at each credible time, in order, and a count of the others by reason."""
    timed = np.flatnonzero(np.isfinite(times))
    if len(timed):
        middle = np.quantile(times[timed], 0.5, method="higher")
        timed = timed[np.abs(times[timed] - middle) < SAME_DAY]
    kept = timed[np.unique(times[timed], return_index=True)[1]]
    return kept, {"repeated": len(timed) - len(kept), "bad_time": len(times) - len(timed)}


def with_own_ids(teams: tuple[Team, Team], sightings: Sightings) -> tuple[tuple[Team, Team], list[Person]]:
    """Where both teams use an id, as with jersey numbers, the one seen less gets his team's id before it."""
    times_seen = np.bincount(sightings.who, minlength=len(sightings.people))
    owners: dict[str, int] = {}
    for _, (side, player) in sorted(zip(-times_seen, sightings.people, strict=True)):
        if side in (HOME, AWAY):
            owners.setdefault(player, side)

    def own_id(side: int, player: str) -> str:
        taken = side in (HOME, AWAY) and owners.get(player, side) != side
        return f"{teams[side].id}-{player}" if taken else player

    home, away = (
        replace(team, players=tuple(replace(player, id=own_id(side, player.id)) for player in team.players))
        for side, team in enumerate(teams)
    )
    return (home, away), [(side, own_id(side, player)) for side, player in sightings.people]


def number_players(people: Sequence[Person]) -> tuple[list[str], Codes, int]:
    """The home ids and then the away ids, each sorted; each person's place among them; how many are home."""
    players = sorted({person for person in people if person[0] in (HOME, AWAY)})
    places = {person: place for place, person in enumerate(players)}
    codes = np.array([places.get(person, person[0]) for person in people], np.int32)
    return [player for _, player in players], codes, sum(side == HOME for side, _ in players)


def with_seen(team: Team, seen: Sequence[str]) -> Team:
    """Rosters can lack a player who is on the floor."""
    listed = {player.id for player in team.players}
    return replace(team, players=(*team.players, *(Player(id) for id in seen if id not in listed)))
