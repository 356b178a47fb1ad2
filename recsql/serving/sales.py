"""What sells now, and what sells together."""

from typing import Any

import polars as pl

from recsql.serving.calls import checked_count
from recsql.serving.rules import ItemRules, TrendOptions, asking
from recsql.serving.words import read_items, split
from recsql.store.database import Database


def trending(db: Database, n: int = 10, model: str = "default", **options: Any) -> pl.DataFrame:
    """What sells now, or with `order_by="growth"` what is rising.

    It takes the filters, `groups` with `max_per_group`, and `boost`.

    Columns: rank, item_id, score, growth, title.
    """
    n = checked_count(n)
    with asking(db, TrendOptions, options) as question:
        return question.call("trending", n=n, model=model)


def bought_together(
    db: Database, item: Any, n: int = 10, model: str = "default", **options: Any
) -> pl.DataFrame:
    """What is bought in the same order as one item, or as the items of a cart.

    It takes the filters, `groups` with `max_per_group`, and `boost`.

    Columns: rank, item_id, orders, confidence, lift, title.
    """
    cart, n = read_items(item, "item"), checked_count(n)
    with asking(db, ItemRules, options) as question:
        cart = split(question.con, cart, "item_id")
        return question.call("bought_together", cart, n=n, model=model)
