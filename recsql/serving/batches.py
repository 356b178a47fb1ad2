"""Lists for many users, a page of users at a time, so that memory stays bounded."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.serving.calls import to_frame, typed_script
from recsql.serving.rules import Question
from recsql.store.database import record, registered
lazy from recsql.serving.shortlists import Shortlister

USERS_PER_QUERY = 500
PAIRS_PER_QUERY = 2_000_000
STORED_ROWS_PER_QUERY = 500_000
# Finding the stale users reads everyone's events: about this many users' for the cost of one list.
CHECKS_PER_LIST = 50
# Importing the kernel takes about as long as this many lists in SQL.
FEWEST_FOR_KERNEL = 300
USERS_PER_KERNEL_PAGE = 5000
_KERNEL_OPTIONS = {"allow", "deny", "among", "include_rated", "alpha", "beta", "gamma"}


def pages(
    question: Question, macro: str, users: pl.DataFrame, n: int, model: str
) -> Iterator[pl.DataFrame]:
    """The rows of a macro for many users, in id order, as at least one frame."""
    con, arguments = question.con, question.arguments
    sizes = record(con, script("queries/serving/sizes"), {"model": model})
    length = max(1, min(n, sizes["items"]))
    stale = None
    is_usual = arguments in ({}, {"include_rated": sizes["include_rated"]})
    may_be_stored = macro == "recommend_many" and is_usual and n <= sizes["stored"]
    if may_be_stored and len(users) * CHECKS_PER_LIST > sizes["users"]:
        stale = _stale_users(con, model)

    n_live = len(users if stale is None else users.join(stale, on="user_id", how="semi"))
    answer: Callable[[str], pl.DataFrame] = partial(question.call, macro, n=n, model=model)
    most = USERS_PER_QUERY
    is_reorder = macro == "buy_again_many"  # which scores the same items under any rule
    is_plain = arguments.keys() <= _KERNEL_OPTIONS
    if (is_reorder or is_plain) and _suits_kernel(question, model, n_live, sizes):
        kernel, most = Shortlister(question, n, model), USERS_PER_KERNEL_PAGE
        answer = kernel.reorders if is_reorder else kernel.lists
    pairs = max(1, sizes["items"]) if "order_by" in arguments else length
    batch = max(1, min(most, PAIRS_PER_QUERY // pairs))

    def live(some: pl.DataFrame) -> Iterator[pl.DataFrame]:
        for part in some.iter_slices(batch) if len(some) else [some]:
            with registered(con, "_recsql_batch", part):
                rows = answer("_recsql_batch")
            yield rows

    size = batch if stale is None else max(batch, STORED_ROWS_PER_QUERY // length)
    has_stranger = False
    for start in steps(range(0, max(len(users), 1), size), "lists"):
        page, parts = users.slice(start, size), []
        if stale is not None:
            stored = _stored(con, page.join(stale, on="user_id", how="anti"), n, model)
            page = page.filter(~pl.col("user_id").is_in(stored["asked"].unique().implode()))
            parts.append(stored.drop("asked"))
        if len(page) or not parts:
            parts += live(page)
        rows = _merged(parts)
        # Ids that cannot be of the stored type are all one unknown user, who gets one list.
        yield rows.drop_nulls("user_id") if has_stranger else rows
        has_stranger |= rows["user_id"].has_nulls()


def _suits_kernel(question: Question, model: str, n_users: int, sizes: dict[str, Any]) -> bool:
    """The kernel reads every link once, and SQL an item's links for each user who has it."""
    return (
        n_users >= FEWEST_FOR_KERNEL
        and n_users * sizes["ratings"] >= sizes["users"] * sizes["items"] > 0
        and question.format_version > 1
        and record(question.con, script("queries/serving/order"), {"model": model})["hidden"]
        is not None
    )


def _stale_users(con: Connection, model: str) -> pl.DataFrame | None:
    """The users whose stored list is out of date, or None if everyone's is."""
    arguments: dict[str, Any] = {"model": model}
    state = record(con, script("queries/serving/staleness"), arguments)
    if state["all_are_stale"]:
        return None
    if not state["stale_users"]:
        return pl.DataFrame(schema={"user_id": pl.String})
    return pl.DataFrame(con.sql(script("queries/serving/stale_users"), params=arguments))


def _stored(con: Connection, users: pl.DataFrame, n: int, model: str) -> pl.DataFrame:
    with registered(con, "_recsql_page", users):
        return to_frame(con.sql(typed_script(con, "stored"), params={"model": model, "n": n}))


def _merged(parts: list[pl.DataFrame]) -> pl.DataFrame:
    rows = pl.concat(parts)
    if len(parts) > 1:  # two spellings of one id may have met
        rows = rows.unique(["user_id", "rank"])
    return rows.sort("user_id", "rank", nulls_last=True)
