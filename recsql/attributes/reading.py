"""Reading the attributes of recsql.users and recsql.items."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.attributes.cells import Cells
from recsql.attributes.kinds import Verdict, is_yes_or_no, verdicts
from recsql.attributes.readers import KINDS, READERS, Attribute, one_hot
from recsql.attributes.table import Attributes
from recsql.errors import OptionError
from recsql.kernels.arrays import Side
from recsql.runtime.sqlfiles import identifier, script

SIDES: tuple[Side, ...] = ("user", "item")
_MEND = "mend or delete that row of recsql.attribute_overrides"


@dataclass(frozen=True)
class _Table:
    """The users or the items, with ids as text."""

    ids: pl.Series
    columns: dict[str, Cells]
    verdicts: dict[str, Verdict]

    def read(self, name: str) -> list[Attribute]:
        """The attributes that one column gives by itself."""
        kind, cells = self.verdicts[name].kind, self.columns[name]
        if kind == "one_hot" and len(cells.rows) and not is_yes_or_no(cells):
            raise OptionError(f"only yes and no in {name!r} can be read as one_hot: {_MEND}")
        if kind not in READERS or len(cells.rows) == 0:
            return []
        attributes = [found for found in READERS[kind](name, cells) if len(found.rows)]
        if not attributes and self.verdicts[name].reason == "overridden":
            raise OptionError(f"no value of the column {name!r} can be read as {kind}: {_MEND}")
        return attributes

    def attributes(self) -> list[Attribute]:
        found = [attribute for name in self.columns for attribute in self.read(name)]
        flags = {
            n: cells for n, cells in self.columns.items() if self.verdicts[n].kind == "one_hot"
        }
        return [*found, one_hot(flags)] if flags else found


def read_attributes(con: Connection, side: Side, numbered: str) -> Attributes | None:
    """The attributes of the objects in the relation `numbered(id, number)`, if they have any.

    Kinds and bins are settled on the whole table, so they are those of recsql.attribute_columns.
    """
    table = _read_table(con, side)
    attributes = table.attributes()
    if not attributes:
        return None
    objects = con.sql(script("queries/attributes/numbers"), params=[numbered]).pl()
    number_of = table.ids.replace_strict(objects["id"], objects["number"], default=-1).to_numpy()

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
        indptr=np.searchsorted(owner, np.arange(len(objects) + 1)),
        values=value.astype(np.int32),
        attribute_of=np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, positions))),
        position=np.concatenate(positions, dtype=np.float32),
        names=names,
    )


def describe_columns(con: Connection) -> None:
    """Refresh the view recsql.attribute_columns."""
    rows = []
    for side in SIDES:
        table = _read_table(con, side)
        for place, (name, cells) in enumerate(table.columns.items(), 1):
            read = table.read(name)
            rows.append(
                {
                    "side": side,
                    "place": place,
                    "column_name": name,
                    **table.verdicts[name]._asdict(),
                    "distinct_values": sum(len(found.labels) for found in read) or len(cells.texts),
                    "missing_share": 1 - cells.n_rows / max(len(table.ids), 1),
                }
            )
    con.execute("DELETE FROM recsql.column_readings")
    if rows:
        con.execute(script("queries/attributes/store_readings"), [rows])


def long_form(con: Connection, side: Side) -> str:
    """A SELECT of `id, attribute, value` as they are now, for this connection only."""
    table = _read_table(con, side)
    schema = dict.fromkeys(("id", "attribute", "value"), pl.String)
    frames = [
        pl.select(
            id=table.ids[found.rows], attribute=pl.lit(found.name), value=found.labels[found.codes]
        )
        for found in table.attributes()
    ]
    frame = pl.concat([pl.DataFrame(schema=schema), *frames])
    con.register(f"_recsql_{side}_attributes", frame.to_arrow())
    return script(f"queries/attributes/{side}_long_form").rstrip(";")


def _read_table(con: Connection, side: Side) -> _Table:
    source = con.sql(f"FROM recsql.{side}s")
    as_text = [
        f"{identifier(name)}::VARCHAR{'[]' if kind.id in ('list', 'array') else ''}"
        for name, kind in zip(source.columns, source.types, strict=True)
    ]
    texts = dict(zip(source.columns, source.select(", ".join(as_text)).pl(), strict=True))
    ids = texts.pop(f"{side}_id")
    columns = {name: Cells.of(column) for name, column in texts.items()}
    return _Table(ids, columns, verdicts(columns, len(ids)) | _overrides(con, side, list(columns)))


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
