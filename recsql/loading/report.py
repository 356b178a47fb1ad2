"""Saying what a load understood."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.loading.job import column_types
from recsql.loading.names import ID_OF
from recsql.loading.registry import Stored
from recsql.runtime.progress import printable
from recsql.runtime.sqlfiles import script
from recsql.store.database import record

_SHOWN_COLUMNS = 25


@dataclass(frozen=True)
class AttributeReport:
    source: str
    id_column: str
    rows: int
    columns: dict[str, str]  # name and type
    rated_without: int  # ids that have ratings but no row here


@dataclass(frozen=True, repr=False)
class LoadReport:
    """All that the database holds after the load, earlier loads included."""

    ratings: int  # pairs of user and item
    users: int
    items: int
    repeats: int  # rows that a later rating of the same pair overrides
    scale: tuple[float, float] | None
    period: tuple[str, str] | None  # the first and last day of rated_at
    source: str | None
    columns: dict[str, str]  # the source's column for user_id, item_id, rating and rated_at
    insert_into: str
    attributes: dict[str, AttributeReport]  # for "users" and "items", where loaded
    notes: tuple[str, ...]

    def __str__(self) -> str:
        lines = self._rating_lines() if self.source else ["No ratings are loaded yet."]
        for role, loaded in self.attributes.items():
            columns = [f"{name} ({kind})" for name, kind in loaded.columns.items()]
            if len(columns) > _SHOWN_COLUMNS:
                columns[_SHOWN_COLUMNS:] = [f"and {len(columns) - _SHOWN_COLUMNS} more"]
            lines.append(f"{role.capitalize()}: {loaded.rows:,} from {loaded.source}")
            described = ", ".join(columns) or "none"
            lines.append(f"  {ID_OF[role]} = {loaded.id_column}; attributes: {described}")
            if loaded.rated_without:
                total = getattr(self, role)
                lines.append(f"  {loaded.rated_without:,} of {total:,} rated ids have no row here")
        lines += [f"Note: {note}" for note in self.notes]
        # Names come from files, and must not reach a terminal as control codes.
        return "\n".join(map(printable, lines))

    __repr__ = __str__

    def _rating_lines(self) -> list[str]:
        scale = "from {:g} to {:g}".format(*self.scale) if self.scale else "with no rating column"
        columns = ", ".join(f"{meaning} = {name}" for meaning, name in self.columns.items())
        lines = [
            f"Ratings: {self.ratings:,} by {self.users:,} users of {self.items:,} items, {scale}",
            f"  read from {self.source} with {columns}",
        ]
        if self.period:
            lines.append("  dated {} to {}".format(*self.period))
        if self.repeats:
            lines.append(f"  {self.repeats:,} repeated pair(s): the latest rating counts")
        return [*lines, f"  to add more, INSERT INTO {self.insert_into}"]


def describe(con: Connection, stored: dict[str, Stored], notes: Sequence[str]) -> LoadReport:
    counts = record(con, script("queries/loading/summary"))
    repeats = _count_repeats(con)
    attributes = {}
    for role, key in ID_OF.items():
        if role in stored:
            types = column_types(con, f"recsql.{role}")
            attributes[role] = AttributeReport(
                stored[role].source,
                stored[role].columns[key],
                counts[f"described_{role}"],
                {name: kind.lower() for name, kind in types.items() if name != key},
                counts[f"undescribed_{role}"],
            )
    ratings = stored.get("ratings")
    return LoadReport(
        ratings=counts["all_rows"] - repeats,
        users=counts["users"],
        items=counts["items"],
        repeats=repeats,
        scale=None if counts["low"] is None else (counts["low"], counts["high"]),
        period=None if counts["first_day"] is None else (counts["first_day"], counts["last_day"]),
        source=ratings.source if ratings else None,
        columns=ratings.columns if ratings else {},
        insert_into=ratings.stored_in if ratings else "recsql.rating_log",
        attributes=attributes,
        notes=tuple(notes),
    )


def _count_repeats(con: Connection) -> int:
    """Sorting 64-bit hashes is several times quicker than a DISTINCT over millions of pairs."""
    query = "SELECT hash(user_id, item_id) AS pair FROM recsql.rating_rows"
    pairs = np.asarray(con.sql(query).fetchnumpy()["pair"])
    pairs.sort()
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))
