"""Whether keys, sets and the bench's changes hold up on games that they were not found in, and a page's time.

Give an analysis folder of the real games to spare analysing them.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs

from benchmarks.measure import cost_of, data_folder, show
from weakside.analysis import analyze
from weakside.analysis.pipeline.game_cache import Store
from weakside.analysis.possessions import record_of
from weakside.analysis.scouting.comparisons import comparisons
from weakside.analysis.scouting.defenders import defender_repeats
from weakside.analysis.scouting.evidence import supported
from weakside.analysis.scouting.keys import chosen
from weakside.analysis.scouting.paths import nearest, repeated, shuffled
from weakside.analysis.scouting.sets import find_sets, paths_of, team_openings
from weakside.analysis.scouting.team import Scouted
from weakside.analysis.scouting.words import COVERAGES, TYPES
from weakside.analysis.summary.habits import Habits, coverage_change, habits_of, play_change
from weakside.analysis.tables.read import FORMAT, Analysis

TUNED_ON, HELD_OUT = ("IND", "PHI"), ("MIA", "NYK", "TOR")
SHUFFLES = 20
SEASON, TEAM_SEASON = 1230, 82
# Each gives the pairs of games to find keys in and to try them on.
SPLITS = {
    "odd and even": lambda ids: [(ids[::2], ids[1::2]), (ids[1::2], ids[::2])],
    "earlier, then later": lambda ids: [(ids[: len(ids) // 2], ids[len(ids) // 2 :])],
    "a fifth, then the rest": lambda ids: [(ids[n::5], sorted({*ids} - {*ids[n::5]})) for n in range(5)],
}


def scouted(analysis, team_id, game_ids):
    part = Analysis(analysis.folder)
    part.games = analysis.games.filter(pl.col("game_id").is_in(game_ids))
    return Scouted(part, team_id)


def keys_tried(analysis, team_id, split):
    """Each key, and the same comparison in the other games, or None if it had no plays there.

    The league's games are split too, so that the two share nothing.
    """
    own = analysis.sides.filter(team_id=team_id)["game_id"].sort().to_list()
    others = sorted(set(analysis.games["game_id"]) - set(own))
    for ours, theirs in zip(split(own), split(others), strict=True):
        found, tried = (scouted(analysis, team_id, ours[part] + theirs[part]) for part in (0, 1))
        repeats = defender_repeats(found)
        tried.regulars = found.regulars
        again = {(each.subject, each.measure): each for each in comparisons(tried, repeats)}
        for key in chosen(supported(comparisons(found, repeats))):
            yield key, again.get((key.subject, key.measure))


def keys(analysis, ids):
    for name, split in SPLITS.items():
        for group, teams in {"tuned on": TUNED_ON, "held out": HELD_OUT}.items():
            pairs = [pair for team in teams for pair in keys_tried(analysis, ids[team], split)]
            for what, some in (
                ("keys", pairs),
                ("yields", [p for p in pairs if p[0].measure == "yield"]),
            ):
                same = sum(bool(again and key.gap * again.gap > 0) for key, again in some)
                real = sum(bool(again and key.gap * again.real_gap > 0) for key, again in some)
                show(f"{what}, {name}, {group}", f"{same} of {len(some)}", f"{real} on real points")


def defenders(analysis, ids):
    for measure, found in defender_repeats(Scouted(analysis, ids["MIA"])).items():
        show(f"defenders, {measure}", "", str(found or "too few to check"))


def sets(analysis, ids):
    openings = {team: team_openings(analysis, ids[team]) for team in TUNED_ON + HELD_OUT}
    random = np.random.default_rng(1)
    for team, own in openings.items():
        paths, found = paths_of(own), find_sets(analysis, ids[team])
        means = [each.path for each in found]
        others = paths_of(pl.concat(rows for name, rows in openings.items() if name != team))
        shares = [f"{(nearest(each, means) < len(means)).mean():.1%}" for each in (paths, others)]
        false = sum(
            bool(repeated(shuffled(paths, random), own["odd"].to_numpy(), [])) for _ in range(SHUFFLES)
        )
        about = "{} of its openings, {} of the others'".format(*shares)
        show(f"sets, {team}", str(len(found)), about, f"any in {false} of {SHUFFLES} shuffles")


def changes(analysis, ids):
    """At half-time, against the team's eight games before: how often a change is told, and goes on."""
    store, earlier, counts = Store(analysis.folder), defaultdict(list), Counter()
    for game in store.games():
        records = [each for each in record_of(game.matchup, store.events(game)).possessions if each.telling]
        first, second = ([each for each in records if (each.period > 2) == late] for late in (False, True))
        for team in set(game.teams) & {ids[name] for name in TUNED_ON + HELD_OUT}:
            usual = sum(earlier[team][-8:], Habits())
            earlier[team].append(habits_of(records, team))
            for attacking, change, part in ((True, play_change, "plays"), (False, coverage_change, "picks")):
                before, after = getattr(usual, part), getattr(habits_of(second, team), part)
                if usual.games < 3 or not after:
                    continue
                counts[part, "halves"] += 1
                for line in change([each for each in first if (each.team_id == team) == attacking], usual):
                    words = {name: each.verb for name, each in (TYPES if attacking else COVERAGES).items()}
                    name = next(name for name in words if f" {words[name]} " in line.text)
                    rose = after[name] / after["all"] > before[name] / before["all"]
                    counts[part, "told"] += 1
                    counts[part, "went on"] += rose == (" more " in line.text)
    for part in ("plays", "picks"):
        told, all_halves, went_on = (counts[part, name] for name in ("told", "halves", "went on"))
        show(
            f"a change in {part} at half-time",
            f"{told} of {all_halves}",
            f"{went_on} went on in the second half",
        )


def write_season(analysis, folder):
    """The games over and over. Only the first copies keep their teams, so the busiest has one season."""
    copies = -(-SEASON // len(analysis.games))
    alike = round(TEAM_SEASON / Counter(analysis.sides["team_id"]).most_common(1)[0][1])
    teams = cs.by_name(
        "team_id",
        "player_team_id",
        "home_id",
        "away_id",
        "home_abbreviation",
        "away_abbreviation",
        require_all=False,
    )
    narrow = {
        "positions": ["game_id", "possession", "time", "player_id", "x", "y", "is_offense"],
        "ticks": ["game_id", "possession", "time", "ball_x", "ball_y", "epv"],
    }
    for name in (
        "games",
        "players",
        "possessions",
        "plays",
        "actions",
        "shots",
        "openings",
        "box_score",
        *narrow,
    ):
        rows = analysis.scan(name).select(narrow.get(name, pl.all())).collect().lazy()
        pl.concat(
            rows.with_columns(
                (f"{copy:02}" + pl.col("game_id")).alias("game_id"),
                teams + ("" if copy < alike else f"-{copy // alike}"),
            )
            for copy in range(copies)
        ).sink_parquet(folder / f"{name}.parquet", compression_level=1, metadata=FORMAT)


def speed(analysis, scratch):
    write_season(analysis, scratch)
    weakside = Path(sys.executable).with_name("weakside")
    cost = min(cost_of(weakside, "scout", scratch, "--team", "MIA") for _ in range(3))
    start = cost_of(sys.executable, "-c", "import polars, numpy, scipy.special, jinja2, typer")
    games = len(Analysis(scratch).games)
    show(
        f"`scout` on {games:,} games",
        f"{cost.seconds:.1f} s",
        f"{cost.cpu_seconds:.1f} s of CPU; its libraries load in {start.cpu_seconds:.1f} s",
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else f"{scratch}/games")
        if not sys.argv[1:]:
            data = data_folder()
            analyze(data / "thinned", out=folder, pbp=data / "play_by_play", players=data / "players.csv")
        analysis = Analysis(folder)
        ids = dict(analysis.sides.select("abbreviation", "team_id").rows())
        keys(analysis, ids)
        defenders(analysis, ids)
        sets(analysis, ids)
        changes(analysis, ids)
        speed(analysis, Path(scratch))


if __name__ == "__main__":
    main()
