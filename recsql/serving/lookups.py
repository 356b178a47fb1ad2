"""Questions about one item, one user or one pair."""

from typing import Any

import polars as pl

from recsql.serving.calls import call, checked_count, item_filters
from recsql.store.database import Database, reading


def similar_items(
    db: Database,
    item: Any,
    n: int = 10,
    model: str = "default",
    *,
    allow: Any = None,
    deny: Any = None,
    among: Any = None,
    where: str | None = None,
) -> pl.DataFrame:
    """The items most like `item`: rank, item_id, similarity, title. Filters as in `recommend`."""
    with reading(db) as con, item_filters(con, allow, deny, among, where) as filters:
        return call(con, "similar_items", item, n=checked_count(n), model=model, **filters)


def similar_users(db: Database, user: Any, n: int = 10, model: str = "default") -> pl.DataFrame:
    """The users who rate most like `user`: rank, user_id, similarity, common."""
    with reading(db) as con:
        return call(con, "similar_users", user, n=checked_count(n), model=model)


def best_users(db: Database, item: Any, n: int = 10, model: str = "default") -> pl.DataFrame:
    """The users to offer `item` to: rank, user_id, item_id, score, predicted_rating, reason."""
    with reading(db) as con:
        return call(con, "best_users", item, n=checked_count(n), model=model)


def explain(db: Database, user: Any, item: Any, n: int = 5, model: str = "default") -> pl.DataFrame:
    """Why `item` is or is not recommended to `user`.

    Each row repeats the prediction, the cluster's average and the threshold that was met, and
    names one of the `n` rated items that add most to the item's relevance.
    """
    with reading(db) as con:
        return call(con, "explain", user, item, n=checked_count(n), model=model)
