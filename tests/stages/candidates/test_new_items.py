import numpy as np
import polars as pl

import recsql
from tests.realdata import dataset


def test_articles_that_nobody_has_saved_are_ranked_by_their_words():
    """The plain TF-IDF cosine with the history gives 0.184."""
    folder = dataset("citeulike-t")
    events, items = (pl.read_parquet(folder / f"{name}.parquet") for name in ("events", "items"))
    is_new = pl.col("item_id") % 5 == 0
    known = events.filter(~is_new)
    wanted = events.filter(is_new).join(known, on="user_id", how="semi")
    users = wanted.group_by("user_id").len().sort("user_id").gather_every(3)
    with recsql.connect() as con:
        recsql.load(con, ratings=known, items=items)
        recsql.fit(con)
        lists = recsql.recommend(
            con, users["user_id"], among=items.filter(is_new).select("item_id")
        )
    hits = lists.join(wanted, on=["user_id", "item_id"]).join(users, on="user_id")
    discounts = 1 / np.log2(np.arange(2, 12))
    ideal = np.cumsum(discounts)[hits["len"].clip(upper_bound=10) - 1]
    ndcg = (discounts[hits["rank"] - 1] / ideal).sum() / len(users)
    assert ndcg > 0.2
