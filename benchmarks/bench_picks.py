"""The pick detector against labelled clips, and the number of each action in a whole game."""

from collections import Counter

import numpy as np
import polars as pl

from benchmarks.measure import data_folder, show, whole_game
from weakside.engine import Engine
from weakside.engine.events import Action
from weakside.feeds import read_game

CLIP_REACH = 2.0  # s either side of a label
LABELLED = (-0.5, 1.0)  # s of game clock around a label, in which the source took its roles


def actions_in(game):
    engine = Engine(game.matchup)
    return [event for event in engine.feed(game.frames) + engine.finish() if isinstance(event, Action)]


def could_be_a_pick(clip, label):
    """From raw positions, without the engine: the named handler has the ball outside the paint in a
    half-court set, and the named screener comes within 10 ft of him."""
    clip = clip.filter((pl.col("game_clock") - float(label["game_clock"])).is_between(*LABELLED))
    spots, ids = clip.select("x_loc", "y_loc").to_numpy() @ [1, 1j], clip["player_id"].to_numpy()
    handler, screener, ball = (
        spots[ids == int(id)] for id in (label["handler_id"], label["screener_id"], -1)
    )
    hoop = (5.25 if ball.real.mean() < 47 else 88.75) + 25j
    from_rim, apart = abs(handler - hoop), abs(handler - screener)
    has_ball = (abs(handler - ball) < 4).mean() >= 0.5
    set_offense = np.median(abs(spots - hoop)) < 30 and from_rim[-1] < from_rim[0] + 8
    return bool(has_ball and set_offense and apart.min() < 10 and from_rim[apart.argmin()] > 12)


def is_crossed(clip, label):
    """From raw positions: the named screener's defender, not the handler's, is on the handler at the start.

    The source often names the two by whom they are nearest to after the pick.
    """
    clip = clip.filter(pl.col("game_clock") > pl.max("game_clock") - 1)
    spots, ids = clip.select("x_loc", "y_loc").to_numpy() @ [1, 1j], clip["player_id"].to_numpy()
    handler, own, other = (
        spots[ids == int(label[f"{role}_id"])].mean()
        for role in ("handler", "handler_defender", "screener_defender")
    )
    return bool(abs(other - handler) < abs(own - handler))


def judge_clips(folder):
    """A row for each label. Every other game, from the second, was used to set the thresholds."""
    labels = pl.read_csv(folder / "labels.csv", infer_schema=False)
    clips, rows = pl.read_parquet(folder / "clips.parquet"), []
    for number, game_id in enumerate(labels["game_id"].unique().sort()):
        picks = [
            each
            for each in actions_in(read_game(folder / "clips.parquet", game_id=game_id))
            if each.kind == "pick"
        ]
        for label in labels.filter(game_id=game_id).iter_rows(named=True):
            named = int(label["quarter"]), label["handler_id"], label["screener_id"]
            found = [
                pick
                for pick in picks
                if (pick.period, pick.player_id, pick.screener_id) == named
                and abs(pick.start_clock - float(label["game_clock"])) <= CLIP_REACH
            ]
            sound = could_be_a_pick(clips.filter(event_id=int(label["event_id"])), label)
            row = {"tuning": number % 2 == 1, "sound": sound, "found": bool(found)}
            if found:
                ours = found[0].defender_id, found[0].screener_defender_id
                theirs = label["handler_defender_id"], label["screener_defender_id"]
                row |= {"in_order": ours == theirs, "pair": set(ours) == set(theirs)}
                row["crossed"] = is_crossed(clips.filter(event_id=int(label["event_id"])), label)
            rows.append(row)
    return pl.DataFrame(rows)


def main():
    judged = judge_clips(data_folder() / "picks")
    for games, tuning in (("held-out", False), ("tuning", True)):
        some = judged.filter(tuning=tuning)
        for name, rows in (("all clips", some), ("clips that can be picks", some.filter("sound"))):
            show(
                f"{games} games, {name}",
                f"{rows['found'].mean():.1%}",
                f"{rows['found'].sum()} of {len(rows)}",
            )
        found = some.filter("sound", "found")
        for name, right in (
            ("the same two defenders", found["pair"]),
            ("each in his labelled role", found["in_order"]),
            ("likewise, labels not crossed", found.filter(~pl.col("crossed"))["in_order"]),
        ):
            show(
                f"{games} games, {name}", f"{right.mean():.1%}", f"{right.sum()} of {len(right)} picks found"
            )
    for kind, count in Counter(action.kind for action in actions_in(read_game(whole_game()))).most_common():
        show(f"{kind} in a whole game", str(count))


if __name__ == "__main__":
    main()
