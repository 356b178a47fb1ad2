"""Reading the attributes of recsql.users and recsql.items."""

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.attributes.columns import SIDES, read_columns
from recsql.attributes.table import Attributes
from recsql.kernels.arrays import Side
from recsql.runtime.sqlfiles import filled, script


def read_attributes(con: Connection, side: Side, numbered: str) -> Attributes | None:
    """The attributes of the objects in the relation `numbered(id, number)`, if they have any.

    Kinds and bins are settled on the whole table, so they are those of recsql.attribute_columns.
    """
    table = read_columns(con, side)
    attributes = table.attributes
    if not attributes:
        return None
    number_of, n_objects = table.numbers(con, numbered)

    owners, values, positions, names = [], [], [], []
    n_values = 0
    for attribute in attributes:
        numbers = number_of[attribute.rows]
        codes = attribute.codes[numbers >= 0]
        in_use = np.bincount(codes, minlength=len(attribute.labels)) > 0
        if in_use.any():
            owners.append(numbers[numbers >= 0])
            values.append(n_values + np.cumsum(in_use)[codes] - 1)
            positions.append(attribute.position[in_use])
            names.append(attribute.name)
            n_values += int(in_use.sum())
    if not names:
        return None
    owner, value = np.divmod(
        np.sort(np.concatenate(owners) * n_values + np.concatenate(values)), n_values
    )
    return Attributes(
        indptr=np.searchsorted(owner, np.arange(n_objects + 1)),
        values=value.astype(np.int32),
        attribute_of=np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, positions))),
        position=np.concatenate(positions, dtype=np.float32),
        names=names,
    )


def describe_columns(con: Connection) -> None:
    """Refresh the view recsql.attribute_columns."""
    rows = []
    for side in SIDES:
        table = read_columns(con, side)
        for place, (name, verdict) in enumerate(table.verdicts.items(), 1):
            distinct, filled = table.sizes(name)
            rows.append(
                {
                    "side": side,
                    "place": place,
                    "column_name": name,
                    **verdict._asdict(),
                    "distinct_values": distinct,
                    "missing_share": 1 - filled / max(len(table.ids), 1),
                }
            )
    con.execute("DELETE FROM recsql.column_readings")
    if rows:
        con.execute(script("queries/attributes/store_readings"), [rows])


def long_form(con: Connection, side: Side) -> str:
    """A SELECT of `id, attribute, value` as they are now, for this connection only."""
    table = read_columns(con, side)
    schema = dict.fromkeys(("id", "attribute", "value"), pl.String)
    frames = [
        pl.select(
            id=table.ids[found.rows], attribute=pl.lit(found.name), value=found.labels[found.codes]
        )
        for found in table.attributes
    ]
    frame = pl.concat([pl.DataFrame(schema=schema), *frames])
    held = f"_recsql_{side}_attributes"
    con.register(held, frame.to_arrow())
    return filled(
        "queries/attributes/long_form", held=held, table=f"{side}s", id=f"{side}_id"
    ).rstrip(";")
