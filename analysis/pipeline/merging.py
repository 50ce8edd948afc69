"""A folder's tables, made from those of its games.

A table is written in parts of a few games each. When games are added or replaced, only their parts are
encoded again: the others are copied from the table as it was, at a fiftieth of the cost.
"""

import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl
import xxhash

from weakside.analysis.pipeline.code_digest import code_digest
from weakside.analysis.pipeline.row_groups import MAGIC, RowGroups, ending, split
from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.progress import Progress
from weakside.analysis.tables.build import TABLE_NAMES, TICK_TABLES
from weakside.analysis.tables.read import FORMAT, scan_table

CONTENT = "weakside_content"  # in a table's metadata: a digest of the games in it
# Larger parts are quicker to read whole, and smaller ones to rewrite or to find a game in.
GAMES_IN_PART, GAMES_IN_TICK_PART = 32, 4


class Piece(NamedTuple):
    """One game's tables."""

    key: str  # changes when they do
    folder: Path
    current: bool  # whether they have today's columns


class Part(NamedTuple):
    keys: list[str]
    groups: RowGroups


class Layout(NamedTuple):
    """The parts of the table that has this `content`, as this `code` wrote them."""

    content: str
    code: str
    parts: list[Part]


class Kept(NamedTuple):
    part: Part
    start: int  # in the table as it was


def merge_tables(output: Output, pieces: Sequence[Piece], progress: Progress) -> None:
    keys = msgspec.msgpack.encode([code_digest(), *(piece.key for piece in pieces)])
    content, layouts = xxhash.xxh3_128_hexdigest(keys), output.private / "layouts"
    layouts.mkdir(exist_ok=True)
    output.refuse_to_overwrite(f"{name}.parquet" for name in TABLE_NAMES)
    with output.publishing() as draft:
        for number, name in enumerate(TABLE_NAMES):
            old, new = (folder / f"{name}.parquet" for folder in (output.folder, draft))
            if len(pieces) == 1 and pieces[0].current:
                shutil.copyfile(pieces[0].folder / new.name, new)
            elif (was := _content_of(old)) != content:
                parts = []
                for part in _write(pieces, _kept(layouts / name, was), old, new, content):
                    parts.append(part)
                    share = sum(len(each.keys) for each in parts) / len(pieces)
                    progress(f"Writing {new.name}", number + share, len(TABLE_NAMES))
                (layouts / name).write_bytes(msgspec.msgpack.encode(Layout(content, code_digest(), parts)))


def _content_of(table: Path) -> str | None:
    return pl.read_parquet_metadata(table).get(CONTENT) if table.exists() else None


def _kept(path: Path, content: str | None) -> dict[str, Kept]:
    """A table's parts by their first game. None, if a run stopped between writing it and its layout."""
    with suppress(OSError, msgspec.DecodeError):
        layout = msgspec.msgpack.decode(path.read_bytes(), type=Layout)
        if (layout.content, layout.code) == (content, code_digest()):
            starts = accumulate((part.groups.size for part in layout.parts), initial=len(MAGIC))
            return {part.keys[0]: Kept(part, at) for part, at in zip(layout.parts, starts, strict=False)}
    return {}


def _plan(pieces: Sequence[Piece], kept: dict[str, Kept], most: int) -> list[Kept | list[Piece]]:
    """A part is kept if its games still follow each other, unless it has room for a new one after them."""
    keys, had = [piece.key for piece in pieces], {key for each in kept.values() for key in each.part.keys}
    plan: list[Kept | list[Piece]] = []
    at = 0
    while at < len(pieces):
        old = kept.get(keys[at])
        end = at + len(old.part.keys) if old else at
        grows = end - at < most and end < len(keys) and keys[end] not in had
        if old and old.part.keys == keys[at:end] and not grows:
            plan.append(old)
            at = end
            continue
        if plan and isinstance(plan[-1], list) and len(plan[-1]) < most:
            plan[-1].append(pieces[at])
        else:
            plan.append([pieces[at]])
        at += 1
    return plan


def _write(
    pieces: Sequence[Piece], kept: dict[str, Kept], old: Path, new: Path, content: str
) -> Iterator[Part]:
    name, parts = new.stem, []
    plan = _plan(pieces, kept, GAMES_IN_TICK_PART if name in TICK_TABLES else GAMES_IN_PART)
    columns = _columns([piece for step in plan if isinstance(step, list) for piece in step], name)
    if any(isinstance(step, Kept) for step in plan):
        stored = pl.DataFrame(schema=pl.read_parquet_schema(old))
        columns = pl.concat([stored, columns], how="diagonal_relaxed")
        if columns.schema != stored.schema:
            yield from _write(pieces, {}, old, new, content)
            return
    with new.open("wb") as file:
        file.write(MAGIC)
        for step in plan:
            if isinstance(step, Kept):
                with old.open("rb") as before:
                    before.seek(step.start)
                    file.write(before.read(step.part.groups.size))
                part = step.part
            else:
                rows = pl.concat([columns, _rows(step, name).collect()], how="diagonal_relaxed", rechunk=True)
                data, groups = split(_encoded(rows, content))
                file.write(data)
                part = Part([piece.key for piece in step], groups)
            parts.append(part.groups)
            yield part
        file.write(ending(_encoded(columns, content), parts))


def _columns(pieces: Sequence[Piece], name: str) -> pl.DataFrame:
    """No rows, but every column of these games: an earlier version's may have some that today's lack."""
    unlike = [piece for piece in pieces if piece.current][:1] + [
        piece for piece in pieces if not piece.current
    ]
    empty = [pl.DataFrame(schema=_rows([piece], name).collect_schema()) for piece in unlike]
    return pl.concat(empty, how="diagonal_relaxed") if empty else pl.DataFrame()


def _rows(pieces: Sequence[Piece], name: str) -> pl.LazyFrame:
    if all(piece.current for piece in pieces):
        files = [piece.folder / f"{name}.parquet" for piece in pieces]
        return pl.scan_parquet(files, glob=False, hive_partitioning=False)
    return pl.concat((scan_table(piece.folder, name, whole=True) for piece in pieces), how="diagonal_relaxed")


def _encoded(rows: pl.DataFrame, content: str) -> bytes:
    file = io.BytesIO()
    rows.write_parquet(file, compression_level=1, metadata=FORMAT | {CONTENT: content})
    return file.getvalue()
