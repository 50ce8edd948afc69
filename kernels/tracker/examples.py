"""Building a classifier's input, feature by feature."""

from weakside.kernels.records import Record
from weakside.kernels.routine import routine


@routine
def begin(example: Record, model: int, row: Record, side: int, player: int) -> Record:
    example.time, example.game_clock, example.period = row.time, row.game_clock, row.period
    example.model, example.side, example.player, example.feature_count = model, side, player, 0
    return example


@routine
def add(example: Record, value: float) -> None:
    example.features[example.feature_count] = value
    example.feature_count += 1


@routine
def keep(out: Record, example: Record) -> None:
    if out.keep_examples:
        out.examples[out.example_count] = example
        out.example_count += 1
