"""Data frames as Arrow tables that DuckDB reads rightly."""

import sys
from typing import Any

import pyarrow as pa

from recsql.errors import InputError
from recsql.loading.names import distinct_names


def as_arrow(frame: Any, role: str) -> pa.Table:
    if hasattr(type(frame), "collect"):
        frame = frame.collect()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"{role} must be a file, a table's name or a data frame, not {type(frame).__name__}"
        )
    try:
        if (pandas := sys.modules.get("pandas")) and isinstance(frame, pandas.DataFrame):
            table = _from_pandas(frame)
        else:
            table = frame.to_arrow() if hasattr(type(frame), "to_arrow") else pa.table(frame)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise InputError(
            f"cannot read the {role} frame: {error.args[-1]}; give it one type"
        ) from error
    if not table.num_columns:
        raise InputError(f"the {role} frame has no columns")
    if has_periods(table.schema):
        table = _from_pandas(table.to_pandas())
    columns = [_from_half(c) if c.type == pa.float16() else c for c in table.columns]
    return pa.table(columns, names=distinct_names(table.column_names))


def has_periods(schema: pa.Schema) -> bool:
    """pandas stores a Period as a count of days or months, which would pass for Unix time."""
    return any("pandas.period" in f"{field.type} {field.metadata}" for field in schema)


def _from_pandas(frame: Any) -> pa.Table:
    """The columns, after an index that is more than row numbers."""
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    named = {
        level.name or "__index_level_0__": level.to_series()
        for level in levels
        if (level.name or type(level).__name__ != "RangeIndex") and level.name not in frame.columns
    }
    pairs = [*named.items(), *frame.items()]
    # pivot_table(values=[...]) puts the values' name above each item's.
    is_stacked = frame.columns.nlevels > 1 and frame.columns.droplevel(-1).nunique() == 1
    names = [name[-1] if is_stacked and isinstance(name, tuple) else name for name, _ in pairs]
    return pa.table([_plain(*pair) for pair in pairs], names=[*map(str, names)])


def _plain(name: object, column: Any) -> pa.Array:
    if column.dtype.name.startswith("Sparse"):
        column = column.sparse.to_dense()
    if column.dtype.name.startswith("period"):
        column = column.dt.to_timestamp()
    try:
        return pa.array(column)
    except (pa.ArrowException, OverflowError) as error:
        raise ValueError(f"column {name!r}: {error}") from error


def _from_half(column: pa.ChunkedArray) -> pa.Array:
    """By its digits, or 3.3 would become 3.30078."""
    return pa.array(column.to_numpy().astype(str).astype(float), from_pandas=True)
