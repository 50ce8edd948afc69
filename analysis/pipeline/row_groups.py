"""Parquet files joined without decoding their rows, which no library at hand can do.

A file is "PAR1", its row groups, a footer, the footer's length and "PAR1" again. Only the footer says where
anything lies, so row groups can be copied as bytes if the positions in it are moved. It is a Thrift struct in
the compact encoding; the numbers here are its fields' in the format's parquet.thrift.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

MAGIC = b"PAR1"
TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)
STOP, LONG_LIST = 0, 15
NUM_ROWS, ROW_GROUPS = 3, 4  # of the footer

# What becomes of a struct's fields. Page indexes and Bloom filters hold positions of their own, and an order
# or an ordinal would be untrue of the joined file. All of those are optional.
MOVED, DROPPED = "moved", "dropped"
COLUMN = {9: MOVED, 10: MOVED, 11: MOVED, 14: DROPPED, 15: DROPPED}
CHUNK = {2: MOVED, 3: COLUMN, 4: DROPPED, 5: DROPPED, 6: DROPPED, 7: DROPPED}
GROUP = {1: CHUNK, 4: DROPPED, 5: MOVED, 7: DROPPED}


class RowGroups(NamedTuple):
    """What a footer says of `size` bytes of row groups, with each position as a number from their start."""

    size: int
    rows: int
    groups: int
    entries: list[bytes | int]


def split(file: bytes) -> tuple[memoryview, RowGroups]:
    """A whole file as its row groups and their part of the footer."""
    footer = _Reader(file)
    data, rows, groups = memoryview(file)[len(MAGIC) : footer.at], 0, 0
    entries: list[bytes | int] = []
    for field, kind in footer.fields():
        if field == NUM_ROWS:
            rows = footer.varint() >> 1
        elif field == ROW_GROUPS:
            for _ in range(groups := footer.list_header()[0]):
                footer.rewrite(GROUP, entries)
        else:
            footer.skip(kind)
    return data, RowGroups(len(data), rows, groups, entries)


def ending(empty: bytes, parts: Sequence[RowGroups]) -> bytes:
    """What follows MAGIC and the bytes of `parts`. `empty` is a file with their schema and the metadata."""
    entries, start = bytearray(), len(MAGIC)
    for part in parts:
        for each in part.entries:
            entries += _varint(2 * (start + each)) if isinstance(each, int) else each
        start += part.size
    fresh = {
        NUM_ROWS: _varint(2 * sum(part.rows for part in parts)),
        ROW_GROUPS: bytearray([LONG_LIST << 4 | STRUCT])
        + _varint(sum(part.groups for part in parts))
        + entries,
    }
    reader, footer = _Reader(empty), bytearray()
    copied = reader.at
    for field, kind in reader.fields():
        value = reader.at
        reader.skip(kind)
        if field in fresh:
            footer += empty[copied:value] + fresh[field]
            copied = reader.at
    footer += empty[copied : reader.at]
    return bytes(footer) + len(footer).to_bytes(4, "little") + MAGIC


def _varint(number: int) -> bytearray:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return encoded


class _Reader:
    """Goes through a file's footer. A signed integer is stored doubled, and none here is negative."""

    def __init__(self, file: bytes) -> None:
        self._file, self.at = file, len(file) - 8 - int.from_bytes(file[-8:-4], "little")

    def varint(self) -> int:
        number = shift = 0
        while (byte := self._byte()) & 0x80:
            number, shift = number | (byte & 0x7F) << shift, shift + 7
        return number | byte << shift

    def fields(self) -> Iterator[tuple[int, int]]:
        """The number and kind of each field of a struct. The caller passes over its value."""
        field = 0
        while (header := self._byte()) != STOP:
            field = field + (header >> 4) if header >> 4 else self.varint() >> 1
            yield field, header & 0xF

    def list_header(self) -> tuple[int, int]:
        length, kind = divmod(self._byte(), 16)
        return self.varint() if length == LONG_LIST else length, kind

    def skip(self, kind: int) -> None:
        if kind in (I16, I32, I64):
            self.varint()
        elif kind == STRUCT:
            for _, inner in self.fields():
                self.skip(inner)
        elif kind in (LIST, SET):
            length, inner = self.list_header()
            for _ in range(length):
                self.skip(BYTE if inner in (TRUE, FALSE) else inner)
        else:
            size = self.varint() if kind == BINARY else {TRUE: 0, FALSE: 0, BYTE: 1, DOUBLE: 8}[kind]
            self.at += size

    def rewrite(self, rules: Mapping[int, Any], entries: list[bytes | int]) -> None:
        """Add a struct to `entries`, with a rule for some of its fields, or rules for the structs in them."""

        def add(text: bytes) -> None:
            if entries and isinstance(entries[-1], bytes):
                entries[-1] += text
            else:
                entries.append(text)

        last = 0
        for field, kind in self.fields():
            rule, start = rules.get(field), self.at
            if rule == DROPPED:
                self.skip(kind)
                continue
            add(bytes([field - last << 4 | kind]))
            last = field
            if rule == MOVED:
                position = self.varint() >> 1
                entries.append(position - len(MAGIC) if position else b"\0")  # 0 stands for none
            elif rule:
                count = self.list_header()[0] if kind == LIST else 1
                add(self._file[start : self.at])
                for _ in range(count):
                    self.rewrite(rule, entries)
            else:
                self.skip(kind)
                add(self._file[start : self.at])
        add(bytes([STOP]))

    def _byte(self) -> int:
        self.at += 1
        return self._file[self.at - 1]
