"""Cutting a scratch database's log in two: the rows that train, and the table `test`."""

from datetime import datetime
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import ModelError, OptionError
from recsql.evaluation.export import has_given_test
from recsql.evaluation.plan import SHUFFLED_SPLITS, Plan
from recsql.evaluation.times import in_words
from recsql.runtime.progress import log
from recsql.runtime.sqlfiles import script
from recsql.store import schema
from recsql.store.database import record, scalar
from recsql.store.event_views import create_event_views, create_rating_rows

# Test purchases were copied from the log if it holds more than this share of their pairs.
COPIED_SHARE = 0.9
_SPLIT_OF_CLOCK = {"time": "time", "sequence": "last"}


class Split(NamedTuple):
    split: str
    cutoff: datetime | None = None
    test_end: datetime | None = None


def cut(con: Connection, folder: str, plan: Plan, fold: int, seed: int) -> Split:
    """The rows are cut and not the events, so that a later return cancels nothing in training."""
    create_event_views(con)
    split = _mark_rows(con, folder, plan, fold, seed)
    create_rating_rows(con, "FROM parts WHERE tested")
    con.execute(script("queries/evaluation/splits/test"))
    create_rating_rows(con, "FROM parts WHERE NOT tested")
    if not all(scalar(con, f"SELECT count(*) FROM {rows}") for rows in ("test", "recsql.ratings")):
        raise ModelError(f"there are too few ratings for a {split.split} split")
    if split.split in SHUFFLED_SPLITS:  # their test rows are no later than the rest
        con.execute("UPDATE recsql.log_settings SET clock = NULL")
    elif split.split != "given":
        _run(con, "forget_later_items")
    schema.install(con)
    return split


def _mark_rows(con: Connection, folder: str, plan: Plan, fold: int, seed: int) -> Split:
    if has_given_test(folder):
        schema.install_tables(con)
        _run(con, "given", copied_share=COPIED_SHARE)
        return Split("given")
    order = record(con, script("queries/evaluation/splits/order"))
    is_ordered = order["has_steps"] and order["ordered"] > order["unordered"]
    name = plan.split or (_SPLIT_OF_CLOCK[order["clock"]] if is_ordered else "random")
    if name in SHUFFLED_SPLITS:
        sizes = {"share": plan.test_share, "folds": plan.folds, "known": plan.known}
        _run(con, "shuffled", split=name, seed=seed, fold=fold, **sizes)
        return Split(name)
    if name == "time" and order["clock"] != "time":
        hint = "use the split last" if order["clock"] else "load them with a rated_at column"
        raise OptionError(f"a time split needs dates, and these events have none: {hint}")
    if order["clock"] is None:
        raise OptionError("a last split needs dates or a sequence, and these events have neither")
    if order["unordered"]:
        log.warning("Events with no %(clock)s are left out: %(unordered)d.", order)
    if name == "last":
        _run(con, "last", clock=order["clock"])
        return Split(name)
    cutoff, test_end = _period(con, plan)
    _run(con, "time", cutoff=cutoff, test_end=test_end)
    return Split(name, cutoff, test_end)


def _period(con: Connection, plan: Plan) -> tuple[datetime, datetime]:
    arguments = {"cutoff": plan.cutoff, "horizon": plan.horizon, "share": plan.test_share}
    first, last, cutoff, test_end = record(
        con, script("queries/evaluation/splits/period"), arguments
    ).values()
    if first == last:
        raise OptionError("a time split needs dates that differ: use the split random")
    if not first <= cutoff < last:
        raise OptionError(
            f"a cutoff of {in_words(cutoff)} leaves nothing to "
            f"{'train on' if cutoff < first else 'test'}: "
            f"the events run from {in_words(first)} to {in_words(last)}"
        )
    return cutoff, test_end


def _run(con: Connection, name: str, **arguments: Any) -> None:
    con.execute(script(f"queries/evaluation/splits/{name}"), arguments)
