"""Lists for users and for baskets."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import polars as pl

from recsql.errors import OptionError
from recsql.runtime.forks import check_not_forked
from recsql.serving import batches
from recsql.serving.calls import checked_count, typed_script
from recsql.serving.ids import is_many, read_id, read_ids
from recsql.serving.rules import BasketOptions, ListOptions, Question, Rules, asking
from recsql.serving.tables import as_source, offered
from recsql.serving.words import Words, read_items, split
from recsql.store.database import Database, registered

_MACROS_FOR_MANY = {"recommend_many": ListOptions, "buy_again_many": Rules}


def recommend(
    db: Database,
    users: Any = None,
    n: int = 10,
    model: str = "default",
    *,
    users_from: Any = None,
    **options: Any,
) -> pl.DataFrame:
    """The best `n` items for one user, many, those of a table, or (None) everyone, in id order.

    Lists follow the events as they are now. The options are
    - the filters `allow`, `deny`, `among` and `where`;
    - the rules `exclude`, `groups` with `max_per_group`, `boost` and `new_items`;
    - `include_rated`, `order_by`, and the thresholds `alpha`, `beta` and `gamma`.

    Columns: user_id, rank, item_id, score, predicted_rating, reason, title.
    """
    if not _is_one(users, users_from):
        return pl.concat(recommend_batches(db, users, n, model, users_from=users_from, **options))
    user, n = read_id(users, "users"), checked_count(n)
    with asking(db, ListOptions, options) as question:
        # Planning a live list takes far longer than finding that the stored one is still right.
        if not question.arguments and question.format_version > 1:
            stored = question.call("stored_list", user, n=n, model=model)
            if len(stored):
                return stored
        return question.call("recommend", user, n=n, model=model)


def recommend_batches(
    db: Database,
    users: Any = None,
    n: int = 10,
    model: str = "default",
    *,
    users_from: Any = None,
    **options: Any,
) -> Iterator[pl.DataFrame]:
    """The rows of `recommend`, as frames of whole lists, for results too large to hold."""
    return for_many(db, "recommend_many", users, n, model, users_from, **options)


def recommend_basket(
    db: Database, items: Any, n: int = 10, model: str = "default", **options: Any
) -> pl.DataFrame:
    """The best `n` items for someone who likes `items`, or with `in_order` a visit's next item.

    The other options and the columns are those of `recommend`, less `exclude` and user_id.
    """
    basket, n = read_items(items, "items"), checked_count(n)
    with asking(db, BasketOptions, options) as question:
        basket = split(question.con, basket, "item_id")
        return question.call("recommend_basket", basket, n=n, model=model)


def buy_again(
    db: Database,
    user: Any = None,
    n: int = 10,
    model: str = "default",
    *,
    users_from: Any = None,
    **options: Any,
) -> pl.DataFrame:
    """A user's own items, most due first: rank, item_id, score, times, last_at, title.

    For many users, those of a table, or (None) everyone, user_id comes first. It takes the filters,
    `exclude`, `groups` with `max_per_group`, and `boost`.
    """
    if not _is_one(user, users_from):
        return pl.concat(for_many(db, "buy_again_many", user, n, model, users_from, **options))
    user, n = read_id(user, "user"), checked_count(n)
    with asking(db, Rules, options) as question:
        return question.call("buy_again", user, n=n, model=model)


def for_many(
    db: Database,
    macro: str,
    users: Any,
    n: int = 10,
    model: str = "default",
    users_from: Any = None,
    **options: Any,
) -> Iterator[pl.DataFrame]:
    """The rows of a macro that takes a table of users, a page at a time."""
    check_not_forked()
    n = checked_count(n)
    if users is not None and users_from is not None:
        raise OptionError("give users or users_from, not both")
    if users_from is not None:
        users_from = as_source(users_from, "users_from", ("user_id",))
    elif users is not None and not isinstance(users, Words):
        users = read_ids(users, "users", "user_id")
    with asking(db, _MACROS_FOR_MANY[macro], options) as question:
        wanted = _in_id_order(question, users, users_from)
        yield from batches.pages(question, macro, wanted, n, str(model))


def _in_id_order(question: Question, users: list[str] | None, users_from: Any) -> pl.DataFrame:
    """The distinct users who are asked for, as text. By default, all who have events."""
    con = question.con
    with ExitStack() as stack:
        if users_from is not None:
            table = stack.enter_context(offered(con, users_from, "users_from", ("user_id",)))
        elif users is not None:
            ids = split(con, users, "user_id") if isinstance(users, Words) else users
            frame = pl.Series("user_id", list(ids), pl.String).to_frame()
            stack.enter_context(registered(con, table := "_recsql_users", frame))
        else:
            table = "recsql.events" if question.format_version > 1 else "recsql.rating_rows"
        return pl.DataFrame(con.sql(typed_script(con, "users_in_order"), params={"users": table}))


def _is_one(users: Any, users_from: Any) -> bool:
    return users is not None and users_from is None and not is_many(users)
