"""The one reader of a caller's ids, in whatever shape they are held.

An id becomes text, which loses no digit. SQL casts that to the type that ids are stored in.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any
from uuid import UUID

from recsql.errors import InputError
lazy from recsql.loading.names import ColumnNames, listed

ID_COLUMNS = ("user_id", "item_id")
_ONE_VALUE = str | bytes | bytearray | memoryview


def read_id(value: Any, argument: str) -> str:
    """One id, which may come in a row, list or frame of its own. Errors name `argument`."""
    ids = read_ids(value, argument, "item_id" if argument == "item" else "user_id")
    if len(ids) != 1:
        raise InputError(f"{argument} must be one id, not {len(ids) or 'a missing value'}")
    return ids[0]


def read_ids(given: Any, argument: str, column: str) -> list[str]:
    """One id or many, in order and less missing values. `column` is user_id or item_id."""
    texts = (as_text(value, argument) for value in _values(given, argument, column))
    return [text for text in texts if text is not None]


def is_many(given: Any) -> bool:
    if isinstance(given, _ONE_VALUE) or getattr(given, "ndim", None) == 0:
        return False
    return isinstance(given, Iterable) or is_table(given)


def as_text(value: Any, argument: str) -> str | None:
    """An id as DuckDB would print it, or None for a missing value."""
    match value:
        case str():
            return str.__str__(value)
        case bool():
            raise InputError(f"{argument} must hold ids, not true and false: select the ids")
        case int() | Integral():
            return str(int(value))
        case None:
            return None
        case UUID() | date():
            return str(value) if value == value else None  # pandas' NaT is a date
        case bytes() | bytearray() | memoryview():
            return "".join(map(_byte_as_text, bytes(value)))
        case Decimal():
            return None if value.is_nan() else f"{value:f}".removesuffix(_zero_fraction(value))
        case Real():
            return _float_as_text(value, argument)
    if hasattr(value, "as_py"):
        return as_text(value.as_py(), argument)
    if getattr(value, "ndim", None) == 0:
        return as_text(value.item(), argument)
    if type(value).__name__ == "NAType":
        return None
    raise InputError(f"{argument} must hold ids, not a {type(value).__name__}")


def _values(given: Any, argument: str, column: str) -> Iterator[Any]:
    if is_table(given):
        given = _column_of_table(given, argument, column)
    elif isinstance(given, Mapping):
        given = given[_id_column(list(map(str, given)), argument, column, by_name=True)]
    if not is_many(given):
        yield given
        return
    for row in given.to_pylist() if hasattr(given, "to_pylist") else given:
        if type(row) in (int, str) or not is_many(row):
            yield row
        else:
            yield from _values(_cell_of_row(row, argument, column), argument, column)


def is_table(given: Any) -> bool:
    """By its type, since a frame takes any column's name for an attribute."""
    return any(hasattr(type(given), mark) for mark in ("columns", "read_all"))


def in_memory(table: Any) -> Any:
    """A lazy frame or an Arrow stream read to its end; any other table as it is."""
    for load in ("collect", "read_all"):
        if hasattr(type(table), load):
            return getattr(table, load)()
    return table


def _column_of_table(table: Any, argument: str, column: str) -> Any:
    table = in_memory(table)
    if hasattr(type(table), "reset_index") and column in table.index.names:
        return table.index.get_level_values(column)
    labels = table.column_names if hasattr(type(table), "column_names") else list(table.columns)
    names = list(map(str, labels))
    place = names.index(_id_column(names, argument, column))
    if hasattr(type(table), "fetchall"):  # a relation; Arrow would round its HUGEINT
        return [text for (text,) in table.project(f"#{place + 1}::VARCHAR").fetchall()]
    return table[labels[place]]


def _cell_of_row(row: Any, argument: str, column: str) -> Any:
    if hasattr(row, "_asdict"):
        row = row._asdict()
    if isinstance(row, Mapping):
        return row[_id_column(list(map(str, row)), argument, column)]
    cells = list(row)
    if len(cells) != 1:
        raise InputError(
            f"{argument} must hold one id in each row, not {len(cells)} values: "
            f"select only {column}"
        )
    return cells[0]


def _id_column(names: list[str], argument: str, column: str, *, by_name: bool = False) -> str:
    """The column with a usual name for such ids, or a lone one not named for the other kind."""
    if column in names:
        return column
    found = {kind: ColumnNames(None).find(kind, names) for kind in ID_COLUMNS}
    if name := found[column]:
        return name
    if len(names) == 1 and not by_name and not any(found.values()):
        return names[0]
    raise InputError(f"{argument} needs a column {column}; it has {listed(names[:20]) or 'none'}")


def _float_as_text(value: Any, argument: str) -> str | None:
    """pandas turns 42 into 42.0 beside a missing value, and rounds long ids on the way."""
    if math.isnan(value):
        return None
    if value + 1 == value:
        raise InputError(
            f"{argument} holds the float {value}, which may be a rounded id: "
            "keep long ids as whole numbers or text"
        )
    return str(int(value)) if value == int(value) else str(value)


def _zero_fraction(value: Decimal) -> str:
    _, point, fraction = f"{value:f}".partition(".")
    return "" if fraction.strip("0") else point + fraction


def _byte_as_text(byte: int) -> str:
    is_plain = 32 <= byte < 127 and byte not in b"\\'\""
    return chr(byte) if is_plain else f"\\x{byte:02X}"
