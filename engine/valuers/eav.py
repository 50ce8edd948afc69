"""Expected Action Value on every tick, and the odds of each pass and shot as it left the hand."""

import msgspec

from weakside.engine.events import Pass, Shot
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Matchup
from weakside.engine.models.features import OptionOdds
from weakside.engine.models.sets import ModelSet
from weakside.engine.valuers.base import Batch
from weakside.kernels.records import OFFENSE, PASS, SHOT, TICK

SCALE = 1e4  # probabilities and values are given to four decimals, which keeps a tick small


class EavValuer:
    """Fills `Tick.eav`, `Pass.p_complete` and `Shot.p_make`, and `Batch.options`."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float) -> None:
        self._odds = OptionOdds(matchup.court, models)

    def value(self, batch: Batch) -> None:
        batch.options = action_values(self._odds, batch)
        for index, options in batch.options.items():
            if batch.kinds[index] == TICK:
                batch.ticks[index].eav = options
            elif options:
                add_odds(batch, index, {option.player_id: option for option in options})

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        msgspec.convert(state, None)


def action_values(odds: OptionOdds, batch: Batch) -> dict[int, list[ActionValue]]:
    """The handler's options, by slot, at each reading that has a handler with a choice to make."""
    indexes = [
        index
        for index, kind in enumerate(batch.kinds)
        if (batch.ticks[index].handler_id is not None if kind == TICK else kind in (PASS, SHOT))
    ]
    if not indexes:
        return {}
    p_pass, p_make, value = odds.options(batch.scenes, indexes, batch.profiles)
    players, codes = batch.players, batch.scenes["player"]
    return {
        index: [
            action_value(players[code].id, passed, made, points)
            for code, passed, made, points in zip(codes[index, OFFENSE].tolist(), *columns, strict=True)
            if points
        ]
        for index, *columns in zip(indexes, p_pass.tolist(), p_make.tolist(), value.tolist(), strict=True)
    }


def action_value(player_id: str, p_pass: float, p_make: float, value: float) -> ActionValue:
    passed, made = round(p_pass * SCALE), round(p_make * SCALE)
    # The product of the rounded factors has eight decimals, so the identity holds exactly on the wire.
    return ActionValue(player_id, passed / SCALE, made / SCALE, int(value), passed * made * value / SCALE**2)


def add_odds(batch: Batch, index: int, options: dict[str, ActionValue]) -> None:
    for event in batch.events[index]:
        if isinstance(event, Shot):
            event.p_make = options[event.player_id].p_make
        elif isinstance(event, Pass) and event.target_id in options:
            event.p_complete = options[event.target_id].p_pass
