"""Two invented teams. Each lists its starters from point guard to centre, then their backups."""

from random import Random
from typing import Any

from weakside.engine.matchup import CourtName, Matchup, Player, Team

HOME_NAMES = (
    "Teo Marlowe, Idris Vantongeren, Cal Okonedo, Bram Sandoval, Luka Thistlewood, "
    "Nico Ashgrove, Remy Dunmore, Jonas Adeyinka, Otis Kettering, Milo Brandvold"
)
AWAY_NAMES = (
    "Ezra Quillfeather, Dario Penhallow, Kofi Lindqvist, Silas Moreau, Anton Baptiste, "
    "Finn Calloway, Hugo Nakashima, Wes Oyelaran, Ravi Stroud, Emil Northcott"
)

# Position, height and weight, and the share of a season's shots that are threes.
ROLES = (
    ("G", 74, 190, 0.35),
    ("G", 77, 205, 0.45),
    ("F", 79, 220, 0.35),
    ("F", 81, 240, 0.2),
    ("C", 83, 255, 0.02),
)
# Each zone's share of the twos, and how often the league scores there.
TWOS = {"rim": (0.4, 0.6), "short": (0.2, 0.4), "mid": (0.15, 0.4), "long": (0.25, 0.4)}


def invent_matchup(random: Random, court: CourtName) -> Matchup:
    home = _team(random, "1", "Harbor Herons", "HAR", HOME_NAMES)
    away = _team(random, "2", "Summit Foxes", "SUM", AWAY_NAMES)
    return Matchup(home, away, court, synthetic=True)


def _team(random: Random, team_id: str, name: str, abbreviation: str, names: str) -> Team:
    jerseys = random.sample(range(36), 2 * len(ROLES))
    players = (
        _player(random, f"{team_id}{jersey:02}", player_name, str(jersey), rank)
        for rank, (player_name, jersey) in enumerate(zip(names.split(", "), jerseys, strict=True))
    )
    return Team(team_id, name, abbreviation, tuple(players))


def _player(random: Random, player_id: str, name: str, jersey: str, rank: int) -> Player:
    position, height, weight, three_share = ROLES[rank % len(ROLES)]
    shots = random.uniform(700, 1200) if rank < len(ROLES) else random.uniform(300, 600)
    touch = random.gauss(0, 0.03)
    zones = {zone: (share * (1 - three_share), rate) for zone, (share, rate) in TWOS.items()}
    zones |= {"three": (three_share, 0.27 + 0.24 * three_share), "ft": (0.25, 0.68 + 0.3 * three_share)}
    shooting: dict[str, Any] = {}
    for zone, (share, rate) in zones.items():
        attempts = round(shots * share)
        shooting[f"{zone}_attempts"] = float(attempts)
        shooting[f"{zone}_made"] = float(round(attempts * (rate + touch + random.gauss(0, 0.015))))
    height, weight = height + random.randint(-1, 2), weight + random.randint(-10, 15)
    return Player(player_id, name, jersey, float(height), float(weight), position, **shooting)
