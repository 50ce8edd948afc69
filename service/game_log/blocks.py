"""Runs of events or frames as compressed blocks, which give back the very same bytes."""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from weakside.service.game_log.base import Entry

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LEVEL = 9  # higher ones gain a hundredth for three times the work
OPEN_BLOCKS = 16
DOUBLE = 0xCB  # in msgpack, before a float's eight bytes
CONTEXT = 16  # bytes before a float, which hold its field's name and its player's id
MOST_DECIMALS = 5
SAMPLED = 500

Whole = NDArray[np.int64]

decode_entries = msgspec.msgpack.Decoder(list[Entry]).decode
_split_at_floats = re.compile(b"%c(.{8})" % DOUBLE, re.DOTALL).split


def _compress(data: bytes) -> bytes:
    options = zstd.CompressionParameter
    return zstd.compress(data, options={options.compression_level: LEVEL, options.checksum_flag: True})


def pack_events(entries: Sequence[Entry]) -> bytes:
    return _compress(msgspec.msgpack.encode(entries))


@lru_cache(OPEN_BLOCKS)
def unpack_events(block: bytes) -> list[Entry]:
    return decode_entries(zstd.decompress(block))


class FrameBlock(Struct, array_like=True):
    """msgpack less its floats, and the floats in series: a player's x, say, through the block.

    A float is kept as a count of units of its last decimal, which changes smoothly, and the distance from
    that decimal in bits, which is mostly 0. Nothing is parsed, so any bytes at all come back unchanged.
    """

    lengths: bytes
    decimals: int
    rest: bytes
    singles: bytes  # which floats are float32's
    accelerations: list[bytes]
    remainders: list[bytes]


_decode_block = msgspec.msgpack.Decoder(FrameBlock).decode


@np.errstate(all="ignore")
def pack_frames(appends: Sequence[bytes]) -> bytes:
    pieces = _split_at_floats(b"".join([*appends, bytes(8)]))  # so that no marker lacks its eight bytes
    rest = bytes([DOUBLE]).join(pieces[::2])
    floats = np.frombuffer(b"".join(pieces[1::2]), ">f8").astype(np.float64)[_series(rest)[1]]
    singles = floats.astype(np.float32) == floats
    sample = slice(None, None, 1 + len(floats) // SAMPLED)
    decimals = next(
        (each for each in range(MOST_DECIMALS) if _mostly_exact(floats[sample], singles[sample], each)),
        MOST_DECIMALS,
    )
    units = _units(floats, decimals)
    block = FrameBlock(
        _compress(np.array(list(map(len, appends)), "<u4").tobytes()),
        decimals,
        _compress(rest),
        _compress(singles.tobytes()),
        _planes(np.diff(units, 2, prepend=[0, 0])),
        _planes(floats.view(np.int64) - _bits(units, singles, decimals)),
    )
    return msgspec.msgpack.encode(block)


@lru_cache(OPEN_BLOCKS)
def unpack_frames(packed: bytes) -> list[bytes]:
    block = _decode_block(packed)
    rest = zstd.decompress(block.rest)
    places, order = _series(rest)
    singles = np.frombuffer(zstd.decompress(block.singles), np.bool_)
    units = _numbers(block.accelerations).cumsum().cumsum()
    bits = _bits(units, singles, block.decimals) + _numbers(block.remainders)

    starts, size = places + 1 + 8 * np.arange(len(places)), len(rest) + 8 * len(places)
    whole, is_rest = np.empty(size, np.uint8), np.ones(size, np.uint8)
    _at_every_byte(is_rest, "u8")[starts] = 0
    whole[is_rest.view(np.bool_)] = np.frombuffer(rest, np.uint8)
    _at_every_byte(whole, ">i8")[starts[order]] = bits
    data, lengths = whole.tobytes(), np.frombuffer(zstd.decompress(block.lengths), "<u4").tolist()
    return [data[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def _at_every_byte(data: NDArray[np.uint8], kind: str) -> NDArray[np.integer]:
    return np.ndarray(len(data) - 7, kind, data, strides=(1,))


def _series(rest: bytes) -> tuple[Whole, Whole]:
    """Where the floats were, and the order that brings together those that follow the same bytes."""
    padded = np.frombuffer(bytes(CONTEXT) + rest, np.uint8)
    places, words = np.flatnonzero(padded[CONTEXT:] == DOUBLE), _at_every_byte(padded, "<u8")
    mix = np.uint64(0x9E3779B97F4A7C15)
    first = words[places] * mix
    hashes = (first ^ first >> 32 ^ words[places + 8]) * mix >> 48
    return places, hashes.astype(np.uint16).argsort(kind="stable")


def _units(floats: NDArray[np.float64], decimals: int) -> Whole:
    scaled = np.rint(floats * 10**decimals)
    return np.where(np.abs(scaled) < 2**53, scaled, 0).astype(np.int64)


def _bits(units: Whole, singles: NDArray[np.bool_], decimals: int) -> Whole:
    nearest: NDArray[np.float64] = units / 10.0**decimals
    return np.where(singles, nearest.astype(np.float32), nearest).view(np.int64)


def _mostly_exact(floats: NDArray[np.float64], singles: NDArray[np.bool_], decimals: int) -> bool:
    inexact = _bits(_units(floats, decimals), singles, decimals) != floats.view(np.int64)
    return bool(8 * inexact.sum() <= len(floats))


def _planes(numbers: Whole) -> list[bytes]:
    """Each of the eight bytes by itself, with the sign in the lowest bit, so that the high ones are 0."""
    folded = (numbers << 1 ^ numbers >> 63).astype("<i8")
    return [_compress(plane.tobytes()) for plane in folded.view(np.uint8).reshape(-1, 8).T]


def _numbers(planes: list[bytes]) -> Whole:
    columns = [np.frombuffer(zstd.decompress(plane), np.uint8) for plane in planes]
    folded: NDArray[np.uint64] = np.stack(columns, axis=1).view("<u8").ravel()
    return (folded >> 1).astype(np.int64) ^ -(folded & 1).astype(np.int64)
