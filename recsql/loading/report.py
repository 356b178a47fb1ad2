"""Saying what a load understood."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection as Connection

from recsql.database import record
from recsql.loading.job import column_types
from recsql.loading.names import ID_OF
from recsql.loading.store import Stored
from recsql.sqlfiles import script

_SHOWN_COLUMNS = 25


@dataclass(frozen=True)
class AttributeReport:
    source: str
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
            lines.append(f"  attributes: {', '.join(columns) or 'none'}")
            if loaded.rated_without:
                total = getattr(self, role)
                lines.append(f"  {loaded.rated_without:,} of {total:,} rated ids have no row here")
        lines += [f"Note: {note}" for note in self.notes]
        # Names come from files, and must not reach a terminal as control codes.
        return "\n".join(
            "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines
        )

    __repr__ = __str__

    def _rating_lines(self) -> list[str]:
        scale = "from {:g} to {:g}".format(*self.scale) if self.scale else "with no rating column"
        columns = ", ".join(f"{meaning} = {name}" for meaning, name in self.columns.items())
        repeats = [f"  {self.repeats:,} repeated pair(s): the latest rating counts"]
        return [
            f"Ratings: {self.ratings:,} by {self.users:,} users of {self.items:,} items, {scale}",
            f"  read from {self.source} with {columns}",
            *(repeats if self.repeats else []),
            f"  to add more, INSERT INTO {self.insert_into}",
        ]


def describe(con: Connection, stored: dict[str, Stored], notes: Sequence[str]) -> LoadReport:
    counts = record(con, script("loading/summary"))
    attributes = {}
    for role, key in ID_OF.items():
        if role in stored:
            types = column_types(con, f"recsql.{role}")
            attributes[role] = AttributeReport(
                stored[role].source,
                counts[f"described_{role}"],
                {name: kind.lower() for name, kind in types.items() if name != key},
                counts[f"undescribed_{role}"],
            )
    ratings = stored.get("ratings")
    return LoadReport(
        ratings=counts["pairs"],
        users=counts["users"],
        items=counts["items"],
        repeats=counts["all_rows"] - counts["pairs"],
        scale=None if counts["low"] is None else (counts["low"], counts["high"]),
        source=ratings.source if ratings else None,
        columns=ratings.columns if ratings else {},
        insert_into=ratings.stored_in if ratings else "recsql.rating_log",
        attributes=attributes,
        notes=tuple(notes),
    )
