"""An invented season, written straight as tables, in which only what a test plants is more than luck."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from weakside.analysis.scouting.words import TYPES
from weakside.analysis.tables.read import FORMAT, table_schemas

TEAMS = ("AAA", "BBB", "CCC", "DDD", "EEE", "FFF")
SURNAMES = ("Ames", "Bell", "Cole", "Diaz", "Enyo")
POSSESSIONS = 90  # a team and game
FORMATION = np.array([(-14, 0), (-24, -19), (-42, 22), (-28, -8), (-28, 8)], float)
# Player 1 enters to the left elbow and cuts off it, while 2 goes to the corner and 5 goes down to meet 3.
ELBOW = np.array([(-24, -14), (-18, -3), (14, -6), (1, 0), (-9, 8)], float)
STAGGER = np.array([(-3, 14), (10, 17), (0, -40), (-12, -4), (-10, -14)], float)


@dataclass
class Season:
    """What is planted is team AAA's: `sets` are (cuts, share of openings), `worths` the points a play that a
    (player, type) adds, and `leaky` the points that each team's defender of that number gives away."""

    rounds: int = 12
    seed: int = 0
    sets: list = field(default_factory=list)
    worths: dict = field(default_factory=dict)
    luck_only: bool = False  # the planted worth is the model's alone: real points stay as usual
    leaky: dict = field(default_factory=dict)
    drops: float = 0.5
    name: str = "Alpha"

    def write(self, folder):
        self.random, self.rows = np.random.default_rng(self.seed), {name: [] for name in table_schemas()}
        for round in range(self.rounds):
            others = list(np.roll(TEAMS[1:], round))
            for number, teams in enumerate([(TEAMS[0], others[0]), others[1:3], others[3:]]):
                self._game(f"{round:03}{number}", *map(str, teams))
        folder.mkdir(exist_ok=True)
        for name, schema in table_schemas().items():
            pl.DataFrame(self.rows[name], schema).write_parquet(folder / f"{name}.parquet", metadata=FORMAT)
        return folder

    def _game(self, game_id, home, away):
        game = {"game_id": game_id, "court": "nba", "synthetic": True}
        for side, team in (("home", home), ("away", away)):
            name = self.name if team == "AAA" else f"Team {team}"
            game |= {f"{side}_id": team.lower(), f"{side}_abbreviation": team, f"{side}_name": name}
            for place, surname in enumerate(SURNAMES):
                man = {
                    "player_id": five(team)[place],
                    "name": f"{team} {surname}",
                    "height": 74.0 + 2 * place,
                }
                self.rows["players"].append({"game_id": game_id, "team_id": team.lower(), **man})
        self.rows["games"].append(game)
        for number in range(1, 2 * POSSESSIONS + 1):
            self._possession(game_id, number, *((home, away) if number % 2 else (away, home)))

    def _possession(self, game_id, number, team, opponent):
        random, offense, defense = self.random, five(team), five(opponent)
        place = {"game_id": game_id, "possession": number, "period": 1, "team_id": team.lower()}
        moment = place | {"id": number, "chance": 1, "time": 20.0 * number, "game_clock": 720.0 - number}
        man, kind = random.integers(5), list(TYPES)[random.integers(len(TYPES))]
        planted = self.worths.get((offense[man], kind), 0) + self.leaky.get(defense[man], 0)
        value, usual = 2 + int(random.random() < 0.3), random.uniform(0.7, 1.3)
        odds = min((usual + planted) / value, 0.99)
        made = bool(random.random() < (usual / value if self.luck_only else odds))
        ended = {"player_id": offense[man], "defender_id": defense[man]}
        play = {"ending": "shot", "play_type": kind, "points": value * made, "luck_free_points": value * odds}
        if kind.startswith("pick") or kind == "spot_up":
            drops = random.random() < (self.drops if opponent == "AAA" else 0.5)
            screen = {"screener_id": offense[4], "screener_defender_id": defense[4], "coverage": "over"}
            screen["screener_coverage"] = "drop" if drops else "show"
            play |= screen | {
                "action": "pick",
                "action_player_id": offense[0],
                "action_defender_id": defense[0],
            }
            self.rows["actions"].append(moment | screen | {"kind": "pick", "player_id": offense[0]})
        self.rows["plays"].append(moment | ended | play)
        distance = 25.0 if value == 3 else random.uniform(1, 20)
        shot = {
            "value": value,
            "p_make": odds,
            "made": made,
            "x": distance - 42,
            "y": 0.0,
            "distance": distance,
        }
        shot |= {"defender_distance": random.uniform(1, 8), "outcome_source": "play_by_play"}
        self.rows["shots"].append(moment | ended | shot)
        times = {"start_time": moment["time"] - 15, "end_time": moment["time"], "ending_tracked": True}
        result = {"outcome": "made" if made else "missed", "points": value * made, "telling": number > 2}
        self.rows["possessions"].append(
            place | times | result | {"offense_ids": offense, "defense_ids": defense}
        )
        if team == "AAA":
            self._opening(place | {"chance": 1, "time": moment["time"] - 10}, offense)

    def _opening(self, place, offense):
        random = self.random
        shares = np.cumsum([share for _, share in self.sets])
        which = np.searchsorted(shares, random.random())
        cuts = self.sets[which][0] if which < len(self.sets) else random.normal(0, 14, (5, 2))
        men = (
            FORMATION[:, None]
            + cuts[:, None] * np.linspace(0, 1, 6)[:, None]
            + random.normal(0, 1.5, (5, 6, 2))
        )
        holders, order = np.array([0, 3, 3, 3, 3, 3]), np.append(0, random.permutation(4) + 1)
        path = np.concatenate([men[holders, range(6)][None], men[order]]) * (1, random.choice([1, 1, 1, -1]))
        x, y = path.reshape(-1, 2).round().astype(int).T.tolist()
        roles = {
            "player_ids": [offense[each] for each in order],
            "holders": np.argsort(order)[holders].tolist(),
        }
        self.rows["openings"].append(place | roles | {"x": x, "y": y})


def five(team):
    return [f"{team.lower()}{number}" for number in range(1, 6)]
