"""Saying what a load understood."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.loading.job import column_types
from recsql.loading.names import ID_OF
from recsql.loading.registry import LOG, Stored
from recsql.loading.settings import LogSettings
from recsql.runtime.progress import printable
from recsql.runtime.sqlfiles import filled, script
from recsql.store.database import record, scalar
from recsql.store.event_views import STEPS, is_return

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
    repeats: int  # rows beyond the first of their pair
    rows: int  # every event, with repeats, guests and returns
    unrated: int  # rows with no rating
    undated: int  # rows with no time or sequence
    guests: int  # rows with no user
    orders: int
    returns: int  # rows
    cancelled: int  # rows of purchases that were wholly returned
    events: dict[str, tuple[str, int]]  # what each event is taken for, and its rows
    scale: tuple[float, float] | None
    clock: str | None  # "time" or "sequence"; "position" in an undated log of format 1
    period: tuple[str, str] | None  # the first and last day of rated_at
    catalogue: bool  # whether lists hold only the loaded items
    coverage: float | None  # the share of recent events whose item is among those
    source: str | None
    columns: dict[str, str]  # the source's column for each role
    insert_into: str | None  # None if the log is a view
    attributes: dict[str, AttributeReport]  # for "users" and "items", where loaded
    notes: tuple[str, ...]

    def __str__(self) -> str:
        lines = [*self._log_lines()] if self.source else ["No ratings are loaded yet."]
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
        if self.source and self.coverage is not None:
            held = "only these items" if self.catalogue else "other items too"
            lines.append(
                f"  they cover {math.floor(self.coverage * 100)}% of recent events; "
                f"lists hold {held}, unless you give catalogue={not self.catalogue}"
            )
        lines += [f"Note: {note}" for note in self.notes]
        # Names come from files, and must not reach a terminal as control codes.
        return "\n".join(map(printable, lines))

    __repr__ = __str__

    def _log_lines(self) -> Iterator[str]:
        who = f"by {self.users:,} users of {self.items:,} items"
        scale = "on a scale of {:g} to {:g}".format(*self.scale) if self.scale else ""
        if scale and not self.unrated:
            yield f"Ratings: {self.ratings:,} {who}, {scale}"
        else:
            rated = f"{self.rows - self.unrated:,} rated {scale}" if scale else "with no ratings"
            yield f"Events: {self.rows:,} {who}, {rated}"
        columns = ", ".join(f"{role} = {name}" for role, name in self.columns.items())
        yield f"  read from {self.source} with {columns}"
        if self.period:
            yield "  dated {} to {}".format(*self.period)
        if self.clock in ("time", "sequence") and self.undated:
            yield f"  {self.undated:,} row(s) with no {self.clock} count as the latest"
        if self.orders:
            yield f"  {self.orders:,} orders"
        if self.guests:
            yield f"  {self.guests:,} row(s) of guests, which count for items and for no user"
        if self.returns:
            yield f"  {self.returns:,} return(s), cancelling {self.cancelled:,} whole purchase(s)"
        for event, (meaning, rows) in list(self.events.items())[:_SHOWN_COLUMNS]:
            yield f"  {rows:,} of {event!r}: {meaning}"
        if self.repeats:
            rule = "the latest rating counts" if self.clock else "with no order, their mean counts"
            yield f"  {self.repeats:,} repeated pair(s): {rule if scale else 'all are kept'}"
        if self.insert_into:
            yield f"  to add more, INSERT INTO {self.insert_into}"


def describe(
    con: Connection,
    stored: dict[str, Stored],
    log: LogSettings,
    coverage: float | None,
    notes: Sequence[str],
) -> LoadReport:
    parts = {"step": STEPS[log.clock], "is_return": is_return(log.returned)}
    counts = record(con, filled("queries/loading/summary", **parts))
    pairs, repeats = _count_pairs(con)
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
    table = ratings.stored_in if ratings else LOG
    kept = (
        scalar(con, "SELECT count(*) FROM recsql.events") if counts["returns"] else counts["rows"]
    )
    same = ("users", "items", "rows", "unrated", "undated", "guests", "orders", "returns")
    return LoadReport(
        **{name: counts[name] for name in same},
        ratings=pairs,
        repeats=repeats,
        cancelled=max(counts["rows"] - counts["returns"] - kept, 0),
        events=_events(con, log) if log.goal else {},
        scale=None if log.low is None or log.high is None else (log.low, log.high),
        clock=log.clock or ("position" if counts["last_position"] else None),
        period=None if counts["first_day"] is None else (counts["first_day"], counts["last_day"]),
        catalogue=log.catalogue,
        coverage=coverage,
        source=ratings.source if ratings else None,
        columns=ratings.columns if ratings else {},
        insert_into=None if scalar(con, script("queries/loading/is_view"), [table]) else table,
        attributes=attributes,
        notes=tuple(notes),
    )


def _events(con: Connection, log: LogSettings) -> dict[str, tuple[str, int]]:
    meanings = (
        dict.fromkeys(log.goal, "the goal")
        | dict.fromkeys(log.negative, "counts against the item")
        | dict.fromkeys(log.returned, "cancels a purchase")
    )
    found = con.execute(
        filled(
            "queries/loading/event_values",
            rows="recsql.rating_rows",
            is_rating="rating IS NOT NULL",
        )
    )
    return {event: (meanings.get(event, "a sign of interest"), n) for event, n in found.fetchall()}


def _count_pairs(con: Connection) -> tuple[int, int]:
    """Pairs and repeats. Sorting hashes is several times quicker than a DISTINCT over millions."""
    pairs = np.asarray(con.sql(script("queries/loading/pair_hashes")).fetchnumpy()["pair"])
    pairs.sort()
    repeats = int(np.count_nonzero(pairs[1:] == pairs[:-1]))
    return len(pairs) - repeats, repeats
