"""A thread's batch, as Python reads it. All of the thread's games share it, so it stays in the cache."""

import struct
import threading
from collections.abc import Callable
from functools import cache, partial
from itertools import starmap
from typing import Any

import numpy as np
from msgspec import Struct

from weakside.engine.models.nets import Net
from weakside.engine.models.sets import ModelSet
from weakside.kernels.batch.record import BATCH, FACTS, HOLE, HOLE_FACTS, ROW, HoleFacts
from weakside.kernels.records import Floats, Records
from weakside.kernels.space.record import new_survey

Column = Any  # a memoryview of numbers

HOLE_BYTES = HOLE.itemsize
STEP = 16  # rows: a net is given more than this in multiples of it, so that it meets few sizes


def _unpacker(facts: np.dtype[np.void], records: Records) -> Callable[[int], tuple[Any, ...]]:
    """From a byte's offset in `records` to the facts there, several times faster than NumPy gives them."""
    layout = struct.Struct("".join(facts[name].char for name in facts.names or ()))
    return partial(layout.unpack_from, records.view(np.uint8).data)


class Row(Struct, gc=False):
    """Where a ROW is, and its columns. Going through a memoryview makes no list on the way."""

    offset: int
    codes: Column
    x: Column
    y: Column
    vx: Column
    vy: Column
    error: Column
    detected: Column
    guards: Column
    p_pass: Column
    p_make: Column
    value: Column
    eav: Column
    epv: Column
    q: Column
    habit: Column
    likely: Column


def _rows(rows: Records) -> list[Row]:
    columns = [rows["scene"]["player"], *(rows[name] for name in Row.__struct_fields__[2:])]
    return [
        Row(index * ROW.itemsize, *(column[index].data for column in columns)) for index in range(len(rows))
    ]


def _new_survey(models: ModelSet, court: str) -> Records:
    return new_survey(court, models.value_map(court))


class Batch:
    """`records` is the BATCH that kernels fill. It is good until the thread's next frames."""

    def __init__(self) -> None:
        self.records = np.zeros(1, BATCH)
        self.fields = fields = self.records[0]
        self.rows = _rows(fields["rows"])
        self.readings = fields["rows"]["reading"]
        self.survey = cache(_new_survey)
        self.doubling = fields["doubling"]
        self.facts_at = _unpacker(FACTS, fields["rows"])
        self._hole_at = _unpacker(HOLE_FACTS, fields["holes"])
        options, states = fields["options"]["matrix"], fields["states"]["matrix"]
        self.ask_pass, self.ask_shot = Asking(options, fields["p_pass"]), Asking(options, fields["p_make"])
        self.ask_value = Asking(states, fields["outlooks"])
        self.ask_doubling = Asking(fields["defenses"], fields["doubling"])

    def holes(self, first: int, count: int) -> list[HoleFacts]:
        offsets = range(first * HOLE_BYTES, (first + count) * HOLE_BYTES, HOLE_BYTES)
        return list(starmap(HoleFacts, map(self._hole_at, offsets)))


class Asking(dict[tuple[Net, int], Callable[[], object]]):
    """`asking[net, count]()` answers the first `count` of `rows`."""

    def __init__(self, rows: Floats, answers: Floats) -> None:
        self._rows, self._answers = rows, answers

    def __missing__(self, key: tuple[Net, int]) -> Callable[[], object]:
        net, count = key
        # onnxruntime sums a single row in another order. The rows beyond those asked for are old ones.
        size = max(count, 2) if count < STEP else -(-count // STEP) * STEP
        if size == count:
            self[key] = net.bound(self._rows[:size], self._answers[:size])
        return self.setdefault(key, self[net, size])


class PerThread(threading.local):
    def __init__(self) -> None:
        self.batch = Batch()


this_thread = PerThread()
