"""The views through which everything reads the log: `rating_rows`, `events` and `ratings`."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import filled, literal, script

_WHERE_ABSENT = {
    "rating": "NULL::DOUBLE",
    "rated_at": "NULL::TIMESTAMP",
    "position": "0::BIGINT",
    "sequence": "NULL::DOUBLE",
    "order_id": "NULL::VARCHAR",
    "quantity": "NULL::DOUBLE",
    "event": "NULL::VARCHAR",
}
STEPS = {"time": "epoch(rated_at)", "sequence": "sequence::DOUBLE", None: "NULL::DOUBLE"}
IN_UTC = "make_timestamp(epoch_us({}))"  # a plain cast would give the caller's local time


def create_rating_rows(con: Connection, rows: str) -> None:
    """Make `recsql.rating_rows` over a query that has user_id, item_id and any other roles."""
    relation = con.sql(rows)
    present = {
        name: IN_UTC.format(name) if str(kind) == "TIMESTAMP WITH TIME ZONE" else name
        for name, kind in zip(relation.columns, relation.types, strict=True)
    }
    roles = [f"{present.get(name, absent)} AS {name}" for name, absent in _WHERE_ABSENT.items()]
    columns = ", ".join(["user_id", "item_id", *roles])
    con.execute(filled("views/rating_rows", columns=columns, rows=rows))


def create_event_views(con: Connection) -> None:
    """Make `recsql.events` and `recsql.ratings` from `rating_rows` and `log_settings` alone."""
    [settings] = con.sql("FROM recsql.log_settings").to_arrow_table().to_pylist()
    parts = {"step": STEPS[settings["clock"]], "kind": _kind(settings)}
    if settings["has_quantity"] or settings["returned"]:
        returns = is_return(settings["returned"])
        # A rating with no quantity is a review, so no return can be of it.
        units = (
            f"CASE WHEN {returns} THEN -coalesce(abs(quantity), 1) WHEN {parts['kind']} = 1 "
            "THEN coalesce(quantity, (rating IS NULL)::DOUBLE) ELSE 0 END"
        )
        con.execute(filled("views/events_less_returns", is_return=returns, units=units, **parts))
    else:
        con.execute(filled("views/events", **parts))
    con.execute(script("views/ratings"))


def is_return(events: Sequence[str]) -> str:
    return f"quantity < 0 OR {_is_among(events)}" if events else "quantity < 0"


def _is_among(events: Sequence[str]) -> str:
    """The condition that a row's event is one of these. One constant plans sooner than a list."""
    return f"contains({literal('\t'.join(['', *events, '']))}, '\t' || lower(event) || '\t')"


def _kind(settings: dict[str, Any]) -> str:
    if not (settings["goal"] or settings["negative"]):
        return "1::TINYINT"
    goal = _is_among(settings["goal"]) if settings["goal"] else "true"
    return (
        "CASE WHEN rating IS NOT NULL OR event IS NULL THEN 1 "
        f"WHEN {_is_among(settings['negative'])} THEN -1 WHEN {goal} THEN 1 ELSE 0 END::TINYINT"
    )
