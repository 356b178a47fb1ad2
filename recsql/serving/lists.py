"""Lists for users and for baskets."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.serving.calls import as_texts, call, checked_count, is_many, item_filters
from recsql.store.database import Database, reading, record, registered

# Live lists are made for a batch of users at a time, to bound the memory.
USERS_PER_QUERY = 500
PAIRS_PER_QUERY = 2_000_000
# Finding the stale users reads everyone's ratings: about this many users' for the cost of one list.
CHECKS_PER_LIST = 50
_STALE_USERS = "SELECT user_id FROM recsql.stale_users WHERE model = $model"

Changes = dict[str, Any]  # the arguments that make a list differ from the stored one


def recommend(
    db: Database,
    users: Any = None,
    n: int = 10,
    model: str = "default",
    *,
    allow: Any = None,
    deny: Any = None,
    among: Any = None,
    where: str | None = None,
    include_rated: bool = False,
    order_by: str = "relevance",
    alpha: float | None = None,
    beta: float | None = None,
    gamma: float | None = None,
) -> pl.DataFrame:
    """The best `n` items for one user, many, or (None) all who have ratings, in id order.

    Lists follow the ratings as they are now. `allow` and `deny` list item ids, `among` is a table
    name or a frame with an `item_id` column, and `where` is a SQL condition on that table or on
    the loaded items. `order_by="rating"` orders by predicted rating, as the papers do. `alpha`,
    `beta` and `gamma` replace the model's thresholds for this call.

    Columns: user_id, rank, item_id, score, predicted_rating, reason, title.
    """
    n = checked_count(n)
    with reading(db) as con, item_filters(con, allow, deny, among, where) as filters:
        changes = filters | {"alpha": alpha, "beta": beta, "gamma": gamma}
        changes["include_rated"] = True if include_rated else None
        changes["order_by"] = None if order_by == "relevance" else order_by
        changes = {name: value for name, value in changes.items() if value is not None}
        ask = _for_many if users is None or is_many(users) else _for_one
        return ask(con, users, n, str(model), changes)


def recommend_basket(
    db: Database,
    items: Any,
    n: int = 10,
    model: str = "default",
    *,
    allow: Any = None,
    deny: Any = None,
    among: Any = None,
    where: str | None = None,
) -> pl.DataFrame:
    """The best `n` items for someone who likes `items`. The filters are those of `recommend`."""
    with reading(db) as con, item_filters(con, allow, deny, among, where) as filters:
        basket, n = as_texts(items), checked_count(n)
        return call(con, "recommend_basket", basket, n=n, model=model, **filters)


def _for_one(con: Connection, user: Any, n: int, model: str, changes: Changes) -> pl.DataFrame:
    """The stored list if it is still right, since planning a live one takes far longer."""
    arguments = {"model": model, "n": n, "user": as_texts(user)[0]}
    if not changes and con.execute(script("queries/serving/still_right"), arguments).fetchall():
        return _stored(con, "AND user_id = recsql._user_key($user) ORDER BY rank", arguments)
    return call(con, "recommend", user, n=n, model=model, **changes)


def _for_many(con: Connection, users: Any, n: int, model: str, changes: Changes) -> pl.DataFrame:
    """Stored lists for the users whose stored list is still right, and live ones for the rest."""
    arguments = {"model": model, "n": n}
    answering = (
        not changes and con.execute(script("queries/serving/answering"), arguments).fetchall()
    )
    is_fresh = (
        answering and answering == con.execute(script("queries/store/fingerprint")).fetchall()
    )
    if is_fresh and users is None:
        return _stored(con, "ORDER BY user_id, rank", arguments)

    wanted, sizes = (
        _wanted(con, users),
        record(con, script("queries/serving/sizes"), {"model": model}),
    )
    parts = []
    if is_fresh or (answering and len(wanted) * CHECKS_PER_LIST > sizes["users"]):
        clause = "AND user_id IN (SELECT recsql._user_key(user_id) FROM _recsql_wanted)"
        if not is_fresh:
            clause += f" AND user_id NOT IN ({_STALE_USERS})"
        with registered(con, "_recsql_wanted", wanted):
            parts.append(_stored(con, clause, arguments))
        wanted = wanted.join(parts[0], on="user_id", how="anti")
    pairs_per_user = sizes["items"] if "order_by" in changes else min(n, sizes["items"])
    size = max(1, min(USERS_PER_QUERY, PAIRS_PER_QUERY // max(1, pairs_per_user)))
    for start in steps(range(0, max(len(wanted), 0 if parts else 1), size), "lists"):
        with registered(con, "_recsql_batch", wanted.slice(start, size)):
            parts.append(call(con, "recommend_many", "_recsql_batch", n=n, model=model, **changes))
    return pl.concat(parts).sort("user_id", "rank")


def _wanted(con: Connection, users: Any) -> pl.DataFrame:
    if users is None:
        return con.sql("SELECT DISTINCT user_id FROM recsql.rating_rows ORDER BY 1").pl()
    given = users["user_id"] if hasattr(users, "columns") else users
    texts = pl.DataFrame({"user_id": as_texts(given)}, schema={"user_id": pl.String})
    with registered(con, "_recsql_given", texts):
        return call(con, "_askers", "_recsql_given").select("user_id")


def _stored(con: Connection, clause: str, arguments: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(con.sql(f"{script('queries/serving/stored')} {clause}", params=arguments))
