"""Play types, actions and defenders against figures that others published. Those are never an input.

`python -m benchmarks.bench_plays DIR` reads an analysis of the thinned games in place of making one.
"""

import sys

import numpy as np
import polars as pl

from benchmarks.measure import data_folder, show
from weakside.analysis import analyze, read_tables

REPORTED = ["1610612748", "1610612752", "1610612761"]  # MIA, NYK and TOR: no threshold was set on them
FEWEST_MINUTES = 150
SYNERGY = {
    "PnR Ball-Handler": "pick_handler",
    "PnR Roll Man": "pick_roller",
    "Isolation": "isolation",
    "Postup": "post_up",
    "Spotup": "spot_up",
    "Handoff": "handoff",
    "Off Screens": "off_screen",
    "Cut": "cut",
    "Putbacks": "putback",
    "Transition": "transition",
    "Misc": "other",
}
HANDOFF_REACH = 2.5  # s of game clock, which the labels give in whole seconds
IDS = dict.fromkeys(("player_id", "team_id", "game_id", "passer_id", "receiver_id"), pl.String)
seconds = pl.sum("seconds")
DEFENDER_MEASURES = {
    "rim shots met, a minute": pl.sum("rim_shots") / seconds,
    "helps, a minute": pl.sum("helps") / seconds,
    "switches, a minute": pl.sum("switches") / seconds,
    "plays against him, a minute": pl.sum("plays") / seconds,
    "attacks in a mismatch, a minute": pl.sum("attacks") / seconds,
    "epv conceded, a minute": pl.sum("epv_conceded") / seconds,
    "luck-free points, a play": pl.sum("luck_free_points")
    / pl.col("plays").filter(pl.col("luck_free_points").is_not_null()).sum(),
    "points, a play": pl.sum("points") / pl.sum("plays"),
    "luck-free points, a rim shot": pl.sum("rim_luck_free_points") / pl.sum("rim_shots"),
    "points, a rim shot": pl.sum("rim_points") / pl.sum("rim_shots"),
}


def reference(name):
    table = pl.read_csv(data_folder() / "references" / f"{name}.csv", infer_schema_length=None)
    if "game_id" in table.columns:
        table = table.with_columns(pl.col("game_id").cast(pl.String).str.zfill(10))
    return table.cast({name: kind for name, kind in IDS.items() if name in table.columns})


def regulars(tables):
    """Those with enough minutes of tracked live play, beside their season's published totals."""
    ends = [tables["matchups"].select("seconds", player_id=end) for end in ("player_id", "defender_id")]
    tracked = pl.concat(ends).group_by("player_id").agg(tracked=seconds / 60)
    teams = tables["players"].group_by("player_id").agg(pl.col("team_id").mode().sort().first())
    players = tracked.filter(pl.col("tracked") >= FEWEST_MINUTES).join(teams, on="player_id")
    return players.join(reference("season_2015_16"), on="player_id")


def agreement(players, ours, theirs):
    """Level and r of two counts by player_id, a minute, and the r that a perfect reader could expect."""
    both = players.join(ours.select("player_id", ours=pl.nth(1)), on="player_id", how="left")
    both = both.join(theirs.select("player_id", theirs=pl.nth(1)), on="player_id", how="left").fill_null(0)
    found, published = (
        (both["ours"] / both["tracked"]).to_numpy(),
        (both["theirs"] / both["minutes"]).to_numpy(),
    )
    noise = (published / both["tracked"].to_numpy()).mean()  # of counting so few plays
    ceiling = np.sqrt(published.var() / (published.var() + noise))
    return found.mean() / published.mean(), np.corrcoef(found, published)[0, 1], ceiling


def play_types(tables, players, teams):
    synergy = reference("play_types_2015_16").with_columns(pl.col("play_type").replace(SYNERGY))
    typed = tables["plays"].drop_nulls("play_type")
    ours, theirs = (each.filter(pl.col("team_id").is_in(teams)) for each in (typed, synergy))
    named = []
    for kind in SYNERGY.values():
        counted = synergy.filter(play_type=kind).group_by("player_id").agg(pl.sum("plays"))
        _, r, ceiling = agreement(players, typed.filter(play_type=kind).group_by("player_id").len(), counted)
        named += [(r, ceiling)] * (kind != "other")
        found, charted = ours.filter(play_type=kind), theirs.filter(play_type=kind)
        count, points = charted["plays"].sum(), found["points"]
        error = points.std() / len(found) ** 0.5
        show(
            kind,
            f"r {r:.2f} ({ceiling:.2f})",
            f"share {len(found) / len(ours):.1%} against {count / theirs['plays'].sum():.1%}",
            f"{points.mean():.2f} ± {error:.2f} against {charted['points'].sum() / count:.2f}",
        )
    show(
        "the ten named types",
        "r {:.2f} ({:.2f})".format(*np.mean(named, axis=0)),
        "in brackets, a perfect reader's",
    )


def counts(tables, players):
    actions = tables["actions"]
    for column, ours in {
        "drives": actions.filter(kind="drive").group_by("player_id").len(),
        "post_ups": actions.filter(kind="post_up").group_by("player_id").len(),
        "rim_shots_defended": tables["matchups"].group_by(player_id="defender_id").agg(pl.sum("rim_shots")),
    }.items():
        level, r, _ = agreement(players, ours, players.select("player_id", column))
        show(column, f"r {r:.3f}", f"{level:.2f} of the NBA's count")


def handoffs(tables):
    def near(table, **columns):
        rows = table.select("game_id", "period", clock="game_clock", **columns)
        close = labels.join(rows, on=["game_id", "period", *columns]).filter(
            (pl.col("clock") - pl.col("game_clock")).abs() <= HANDOFF_REACH
        )
        return pl.col("index").is_in(close["index"].implode())

    labels = reference("handoffs").with_row_index()
    labels = labels.with_columns(
        found=near(
            tables["actions"].filter(kind="handoff"), passer_id="screener_id", receiver_id="player_id"
        ),
        tracked=near(tables["ticks"]),
    )
    for name, rows in (("all labels", labels), ("labels in tracked play", labels.filter("tracked"))):
        real, rejected = (rows.filter(handoff=verdict)["found"] for verdict in (True, False))
        show(
            f"handoffs found, {name}",
            f"{real.mean():.1%}",
            f"{real.sum()} of {len(real)}; fired on {rejected.sum()} of {len(rejected)} rejected",
            f"{rejected.mean():.1%}",
        )


def repeats(tables, players):
    rows = tables["matchups"].filter(pl.col("defender_id").is_in(players["player_id"].implode()))
    rows = rows.with_columns(odd=pl.col("game_id").rank("dense").over("defender_id") % 2 == 1)
    halves = [rows.filter(odd=odd).group_by("defender_id").agg(**DEFENDER_MEASURES) for odd in (True, False)]
    both = halves[0].join(halves[1], on="defender_id").fill_nan(None)
    for name in DEFENDER_MEASURES:
        known = both.select(name, f"{name}_right").drop_nulls()
        r = np.corrcoef(known.to_numpy().T)[0, 1]
        low, high = np.tanh(np.arctanh(r) + np.array([-1.96, 1.96]) / np.sqrt(len(known) - 3))
        show(name, f"r {r:.2f}", f"{low:.2f} to {high:.2f}, {len(known)} defenders")
    conceded = rows.group_by(player_id="defender_id").agg(rate=DEFENDER_MEASURES["epv conceded, a minute"])
    rated = players.join(conceded, on="player_id").select(pl.corr("rate", "raptor_defense")).item()
    show("epv conceded against RAPTOR's defense", f"r {rated:.2f}", "below 0 if they agree")


def yields(tables):
    actions = tables["actions"]
    picks = actions.filter(kind="pick")
    for rows, by in ((actions, "kind"), (picks, "coverage"), (picks, "screener_coverage")):
        for (name,), some in rows.sort(by).group_by(by, maintain_order=True):
            change, points = some["epv_change"].mean(), some["luck_free_points"].mean()
            show(f"{by} {name}", f"{len(some):,}", f"epv {change:+.3f}; luck-free points {points:.2f}")


def main():
    data = data_folder()
    if sys.argv[1:]:
        tables = read_tables(sys.argv[1])
    else:
        tables = analyze(data / "thinned", pbp=data / "play_by_play", players=data / "players.csv")
    players = regulars(tables)
    for name, teams in (
        ("MIA, NYK and TOR", REPORTED),
        ("All teams", tables["players"]["team_id"].unique().to_list()),
    ):
        some = players.filter(pl.col("team_id").is_in(teams))
        print(f"\n{name}: {len(some)} players")
        play_types(tables, some, teams)
        counts(tables, some)
    print()
    handoffs(tables)
    show("plays with a type", f"{tables['plays']['play_type'].is_not_null().mean():.1%}")
    defenses = tables["possessions"]["defense"]
    show(
        "possessions called zone",
        f"{(defenses == 'zone').sum() / len(defenses):.1%}",
        f"{defenses.is_null().mean():.0%} have no verdict",
    )
    print("\nEach defender's odd games against his even games")
    repeats(tables, players)
    print()
    yields(tables)


if __name__ == "__main__":
    main()
