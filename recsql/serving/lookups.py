"""Questions about one item, one user or one pair."""

from typing import Any

import polars as pl

from recsql.serving.calls import call, checked_count
from recsql.serving.ids import read_id
from recsql.serving.rules import AudienceOptions, ItemRules, asking
from recsql.store.database import Database, reading


def similar_items(
    db: Database, item: Any, n: int = 10, model: str = "default", **options: Any
) -> pl.DataFrame:
    """The items most like `item`: rank, item_id, similarity, title.

    It takes the filters, `groups` with `max_per_group`, and `boost`.
    """
    item, n = read_id(item, "item"), checked_count(n)
    with asking(db, ItemRules, options) as question:
        return question.call("similar_items", item, n=n, model=model)


def similar_users(db: Database, user: Any, n: int = 10, model: str = "default") -> pl.DataFrame:
    """The users who rate most like `user`: rank, user_id, similarity, common."""
    user, n = read_id(user, "user"), checked_count(n)
    with reading(db) as con:
        return call(con, "similar_users", user, n=n, model=model)


def best_users(
    db: Database, item: Any, n: int = 10, model: str = "default", **options: Any
) -> pl.DataFrame:
    """The users to offer `item` to: rank, user_id, item_id, score, predicted_rating, reason.

    With `include_rated`, past buyers may be among them. `exclude` leaves out pairs.
    """
    item, n = read_id(item, "item"), checked_count(n)
    with asking(db, AudienceOptions, options) as question:
        return question.call("best_users", item, n=n, model=model)


def explain(db: Database, user: Any, item: Any, n: int = 5, model: str = "default") -> pl.DataFrame:
    """Why `item` is or is not recommended to `user`.

    Each row repeats the prediction, the cluster's average and the threshold that was met, and
    names one of the `n` rated items that add most to the item's relevance.
    """
    user, item, n = read_id(user, "user"), read_id(item, "item"), checked_count(n)
    with reading(db) as con:
        return call(con, "explain", user, item, n=n, model=model)
