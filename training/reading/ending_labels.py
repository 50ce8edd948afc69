"""Training rows for how the ball changed hands and who got a miss, labelled from the scorer's log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from weakside.analysis.play_by_play.join import REBOUND_LAG, TURNOVER_LAG, Entry, entries_of, match
from weakside.engine.frames import Frames
from weakside.feeds.game import Game
from weakside.kernels.records import Floats, Records
from weakside.kernels.tracker.state import (
    IS_BAD_PASS,
    IS_FUMBLE,
    IS_LOSER,
    IS_REBOUNDED,
    IS_REBOUNDER,
    IS_TURNOVER,
)
from weakside.training.reading.labels import Recorder, Rows, rows_from
from weakside.training.reading.log_truth import logged_rebounds

Labelled = tuple[int, Floats, bool]  # for which classifier, its input, and the answer


class Question(NamedTuple):
    """One put to a classifier: about a team, and about each of its five players."""

    period: int
    start_clock: float
    team_id: str
    features: Floats
    players: dict[str, Floats]


def without(game: Game, *clocks: str) -> Game:
    records = game.frames.records.copy()
    for clock in clocks:
        records[clock] = np.nan
    return replace(game, frames=Frames(records, game.frames.lineups))


def questions(game: Game, forest: Records, hidden: Sequence[str]) -> tuple[list[Question], list[Question]]:
    """The losses of the ball and the rebounds that the tracker judges, in a feed without these clocks."""
    recorder = Recorder(game.matchup, forest)
    examples = recorder.examples(without(game, *hidden))
    examples = examples[examples["model"] >= IS_TURNOVER]
    frames = game.frames.records
    clocks = frames["game_clock"][np.searchsorted(frames["time"], examples["time"])]
    teams = game.matchup.home.id, game.matchup.away.id
    losses: list[Question] = []
    rebounds: list[Question] = []
    before = None
    for example, clock in zip(examples, clocks, strict=True):
        model, features = example["model"], example["features"][: example["feature_count"]]
        asked = Question(int(example["period"]), clock, teams[example["side"]], features, {})
        if model == IS_TURNOVER:
            losses.append(asked)
        else:
            if model == IS_REBOUNDER and before != (model, example["time"]):
                rebounds.append(asked)
            (rebounds if model == IS_REBOUNDER else losses)[-1].players[
                recorder.players[example["player"]].id
            ] = features
        before = model, example["time"]
    return losses, rebounds


def absent(question: Question, entry: Entry) -> float:
    return 0.0 if entry.player_id is None or entry.player_id in question.players else 3.0


def label_losses(losses: list[Question], entries: list[Entry], teams: tuple[str, str]) -> Iterator[Labelled]:
    turnovers = match(losses, [entry for entry in entries if entry.kind == "turnover"], TURNOVER_LAG, absent)
    lost = {id(loss): entry for loss, entry in turnovers}
    rebounds = [
        entry._replace(team_id=teams[entry.team_id == teams[0]])
        for entry, offensive in logged_rebounds(entries)
        if not offensive
    ]
    others = [loss for loss in losses if id(loss) not in lost]
    rebounded = {id(loss) for loss, _ in match(others, rebounds, REBOUND_LAG, lambda *_: 0.0)}
    for loss in losses:
        entry = lost.get(id(loss))
        yield IS_TURNOVER, loss.features, entry is not None
        yield IS_REBOUNDED, loss.features, id(loss) in rebounded
        if entry is not None:
            for player_id, features in loss.players.items():
                yield IS_LOSER, features, player_id == entry.player_id
                if player_id == entry.player_id:
                    yield IS_BAD_PASS, features, entry.detail == "bad_pass"
                    yield IS_FUMBLE, features, entry.detail == "lost_ball"


def label_rebounds(rebounds: list[Question], entries: list[Entry]) -> Iterator[Labelled]:
    for rebound, entry in match(
        rebounds, [entry for entry, _ in logged_rebounds(entries)], REBOUND_LAG, absent
    ):
        for player_id, features in rebound.players.items():
            yield IS_REBOUNDER, features, player_id == entry.player_id


def ending_rows(game: Game, forest: Records, hidden: Sequence[str] = ()) -> dict[int, Rows]:
    assert game.play_by_play is not None
    losses, rebounds = questions(game, forest, hidden)
    entries, teams = entries_of(game.play_by_play), (game.matchup.home.id, game.matchup.away.id)
    labelled = list(chain(label_losses(losses, entries, teams), label_rebounds(rebounds, entries)))
    return {
        model: rows_from([(features, label) for each, features, label in labelled if each == model])
        for model in {model for model, _, _ in labelled}
    }
