"""Event structs as columns. Names and types come from the structs, so a new field needs no code here."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import polars as pl
from msgspec import inspect

SCALARS: dict[type, pl.DataType] = {
    inspect.BoolType: pl.Boolean(),
    inspect.IntType: pl.Int64(),
    inspect.FloatType: pl.Float64(),
    inspect.StrType: pl.String(),
    inspect.LiteralType: pl.String(),
}
TUPLE_COLUMNS = {"ball": ("ball_x", "ball_y", "ball_z"), "score": ("home_score", "away_score")}


def to_frame(struct: type, rows: Sequence[Any]) -> pl.DataFrame:
    """A row for each struct. A nested struct's fields are prefixed; lists of structs are left out."""
    return pl.DataFrame(
        [
            column
            for name, kind in _fields(struct).items()
            if _listed_struct(kind) is None
            for column in _columns(name, kind, list(map(attrgetter(name), rows)))
        ]
    )


def struct_lists(struct: type) -> dict[str, type]:
    """The fields that hold a list of structs, with the class of each."""
    return {name: item for name, kind in _fields(struct).items() if (item := _listed_struct(kind))}


def coordinate_columns(struct: type) -> list[str]:
    """The columns of the fields that are declared as a `Coordinate`."""
    return [column for name, kind in _fields(struct).items() for column in _coordinates(name, kind)]


def _coordinates(name: str, kind: inspect.Type) -> Iterator[str]:
    if isinstance(kind, inspect.Metadata):
        yield name
    elif isinstance(kind, inspect.StructType):
        yield from (f"{name}_{column}" for column in coordinate_columns(kind.cls))
    elif isinstance(kind, inspect.TupleType):
        for part, inner in _parts(name, kind):
            yield from _coordinates(part, inner)


def _parts(name: str, kind: inspect.TupleType) -> Iterator[tuple[str, inspect.Type]]:
    for index, inner in enumerate(kind.item_types):
        yield TUPLE_COLUMNS[name][index] if name in TUPLE_COLUMNS else f"{name}_{index}", _when_known(inner)


@cache
def _fields(struct: type) -> dict[str, inspect.Type]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return {field.name: _when_known(field.type) for field in info.fields}


def _when_known(kind: inspect.Type) -> inspect.Type:
    """The type less its None, and less any metadata but a coordinate's."""
    if isinstance(kind, inspect.Metadata) and "coordinate" not in (kind.extra or {}):
        return _when_known(kind.type)
    if isinstance(kind, inspect.UnionType):
        return _when_known(next(member for member in kind.types if not isinstance(member, inspect.NoneType)))
    return kind


def _listed_struct(kind: inspect.Type) -> type | None:
    if isinstance(kind, inspect.CollectionType) and isinstance(kind.item_type, inspect.StructType):
        return kind.item_type.cls
    return None


def _columns(name: str, kind: inspect.Type, values: list[Any]) -> Iterator[pl.Series]:
    if isinstance(kind, inspect.Metadata):
        yield from _columns(name, kind.type, values)
    elif type(kind) in SCALARS:
        yield pl.Series(name, values, SCALARS[type(kind)])
    elif isinstance(kind, inspect.StructType):
        for field, inner in _fields(kind.cls).items():
            yield from _columns(f"{name}_{field}", inner, [getattr(value, field, None) for value in values])
    elif isinstance(kind, inspect.TupleType):
        for index, (part, inner) in enumerate(_parts(name, kind)):
            yield from _columns(part, inner, [value and value[index] for value in values])
    elif isinstance(kind, inspect.CollectionType) and type(kind.item_type) in SCALARS:
        yield _lists(values, SCALARS[type(kind.item_type)]).alias(name)
    else:
        as_json = [None if value is None else msgspec.json.encode(value).decode() for value in values]
        yield pl.Series(name, as_json, pl.String)


def _lists(values: list[Any], kind: pl.DataType) -> pl.Series:
    """Polars would make a series of each row's list, which takes twenty times as long."""
    lengths = np.fromiter((-1 if each is None else len(each) for each in values), np.int64, len(values))
    items = pl.Series("item", list(chain.from_iterable(filter(None, values))), kind).to_frame()
    owners = pl.Series("row", np.repeat(np.arange(len(values)), lengths.clip(0)))
    filled = items.with_columns(owners).group_by("row", maintain_order=True).agg("item")["item"]
    choices = pl.concat([pl.Series("item", [None, []], pl.List(kind)), filled], rechunk=True)
    return choices.gather(np.where(lengths > 0, np.cumsum(lengths > 0), lengths) + 1)
