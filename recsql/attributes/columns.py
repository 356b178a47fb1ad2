"""The columns of recsql.users or recsql.items, each with the way it is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.attributes.cells import Cells
from recsql.attributes.kinds import Verdict, is_yes_or_no, verdicts
from recsql.attributes.readers import KINDS, READERS, Attribute, one_hot, trimmed
from recsql.attributes.vectors import Vectors, read_vectors
from recsql.errors import OptionError
from recsql.kernels.arrays import Longs, Side
from recsql.runtime.sqlfiles import identifier, script

SIDES: tuple[Side, ...] = ("user", "item")
_MEND = "mend or delete that row of recsql.attribute_overrides"
_VECTORS = Verdict("vector", "lists of numbers of one length")

_already_read: ContextVar[dict[tuple[Connection, Side], Columns]] = ContextVar("already_read")


@dataclass(frozen=True)
class Columns:
    """The users or the items, with ids as text. Each column is in `cells` or in `vectors`."""

    ids: pl.Series
    cells: dict[str, Cells]
    vectors: dict[str, Vectors]
    verdicts: dict[str, Verdict]

    @cached_property
    def whole_attributes(self) -> list[Attribute]:
        """The attributes with all their values, however rare."""
        found = [attribute for read in self._by_column.values() for attribute in read]
        flags = {n: cells for n, cells in self.cells.items() if self.verdicts[n].kind == "one_hot"}
        return [*found, one_hot(flags)] if flags else found

    @cached_property
    def attributes(self) -> list[Attribute]:
        return [trimmed(attribute) for attribute in self.whole_attributes]

    def sizes(self, name: str) -> tuple[int, int]:
        """A column's distinct values, or the length of its vectors, and the rows that it fills."""
        if name in self.vectors:
            return self.vectors[name].values.shape[::-1]
        cells, read = self.cells[name], self._by_column[name]
        return sum(len(found.labels) for found in read) or len(cells.texts), cells.n_rows

    def numbers(self, con: Connection, numbered: str) -> tuple[Longs, int]:
        """Each row's number in the relation `numbered(id, number)` or -1, and that one's size."""
        objects = con.sql(script("queries/attributes/numbers"), params=[numbered]).pl()
        number_of = self.ids.replace_strict(objects["id"], objects["number"], default=-1)
        return number_of.to_numpy().astype(np.int64), len(objects)

    @cached_property
    def _by_column(self) -> dict[str, list[Attribute]]:
        return {name: self._read(name) for name in self.cells}

    def _read(self, name: str) -> list[Attribute]:
        """The attributes that one column gives by itself."""
        kind, cells = self.verdicts[name].kind, self.cells[name]
        if kind == "one_hot" and len(cells.rows) and not is_yes_or_no(cells):
            raise OptionError(f"only yes and no in {name!r} can be read as one_hot: {_MEND}")
        if kind not in (*READERS, "vector") or len(cells.rows) == 0:
            return []
        read = READERS[kind](name, cells) if kind in READERS else []
        attributes = [found for found in read if len(found.rows)]
        if not attributes and self.verdicts[name].reason == "overridden":
            raise OptionError(f"no value of the column {name!r} can be read as {kind}: {_MEND}")
        return attributes


@contextmanager
def read_once() -> Iterator[None]:
    """Within the block, which must not change them, users and items are each read only once."""
    token = _already_read.set({})
    try:
        yield
    finally:
        _already_read.reset(token)


def read_columns(con: Connection, side: Side) -> Columns:
    known = _already_read.get({})
    if (con, side) not in known:
        known[con, side] = _read_columns(con, side)
    return known[con, side]


def _read_columns(con: Connection, side: Side) -> Columns:
    source = con.sql(f"FROM recsql.{side}s")
    types = dict(zip(source.columns, source.types, strict=True))
    casts = ", ".join(f"{identifier(name)}{_cast(str(kind))}" for name, kind in types.items())
    columns = dict(zip(types, source.select(casts).pl(), strict=True))
    ids = columns.pop(f"{side}_id")
    overrides = _overrides(con, side, list(columns))
    cells, vectors = {}, {}
    for name, column in columns.items():
        told = overrides[name].kind if name in overrides else None
        may_be = told in (None, "vector", "ignore")
        if may_be and (found := read_vectors(name, column, is_sure=told == "vector")):
            vectors[name] = found
        else:
            is_list = column.dtype.is_nested()
            cells[name] = Cells.of(column.cast(pl.List(pl.String) if is_list else pl.String))
    chosen = verdicts(cells, len(ids)) | dict.fromkeys(vectors, _VECTORS) | overrides
    return Columns(ids, cells, vectors, {name: chosen[name] for name in columns})


def _cast(kind: str) -> str:
    """All is read as text but lists of floats, which may be vectors of millions of numbers."""
    element, bracket, rest = kind.rpartition("[")
    if not (bracket and rest.endswith("]")):
        return "::VARCHAR"
    return "" if element in ("FLOAT", "DOUBLE") else "::VARCHAR[]"


def _overrides(con: Connection, side: Side, columns: list[str]) -> dict[str, Verdict]:
    named = {name.lower(): name for name in columns}
    overrides = {}
    for its_side, name, kind in con.execute(script("queries/attributes/overrides")).fetchall():
        if its_side not in SIDES:
            raise OptionError(f"side must be 'user' or 'item', not {its_side!r}: {_MEND}")
        if kind not in KINDS:
            raise OptionError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}: {_MEND}")
        if its_side != side:
            continue
        if name.lower() not in named:
            raise OptionError(f"recsql.{side}s has no column {name!r}, only {columns}: {_MEND}")
        overrides[named[name.lower()]] = Verdict(kind, "overridden")
    return overrides
