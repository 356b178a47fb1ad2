"""Between Arrow's lists and the kernels' arrays."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.numbering import look_up, mark

# Ids that span at most this many times their count are numbered by a table, and not by sorting.
DENSE_SPAN = 4


def one_list(values: pa.Array | NDArray[Any]) -> pa.Array:
    """A column of one row, whose list holds all the values."""
    return pa.ListArray.from_arrays([0, len(values)], values)


def records(**columns: pa.Array | NDArray[Any]) -> pa.Array:
    return pa.StructArray.from_arrays(list(columns.values()), list(columns))


def vectors(table: Floats) -> pa.Array:
    """A list for each row of the table."""
    rows = pa.FixedSizeListArray.from_arrays(table.ravel(), table.shape[1])
    return rows.cast(pa.list_(pa.float32()))


def numbered(*columns: Longs) -> tuple[Longs, list[Ints]]:
    """The distinct ids of all the columns in order, and each id's place among them."""
    filled = [column for column in columns if len(column)]
    low = min((int(column.min()) for column in filled), default=0)
    high = max((int(column.max()) for column in filled), default=-1)
    if high - low > DENSE_SPAN * sum(map(len, filled)):
        distinct = np.unique(np.concatenate(filled))
        return distinct, [np.searchsorted(distinct, column).astype(np.int32) for column in columns]
    present = np.zeros(high - low + 1, np.bool_)
    for column in filled:
        mark(column, low, present)
    places = np.cumsum(present, dtype=np.int32) - 1
    return np.flatnonzero(present) + low, [look_up(column, low, places) for column in columns]
