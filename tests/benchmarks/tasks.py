"""Public logs, each cut so that the test is what its users did next."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import polars as pl

from tests.benchmarks.inputs import PAIR, Split, is_goal, published, sampled
from tests.realdata import dataset


def last_step(events):
    last = pl.col("sequence").max().over("user_id")
    tested = (pl.col("sequence") == last) & (pl.col("sequence").min().over("user_id") < last)
    return Split(events.filter(~tested), events.filter(tested), last_step)


def last_days(days, events):
    tested = pl.col("rated_at") > pl.col("rated_at").max() - timedelta(days)
    return Split(events.filter(~tested), events.filter(tested), partial(last_days, days))


def next_clicks(events, later):
    """Each start of a later visit becomes a user, whose one hit is the click that follows it."""
    asked = later.filter(pl.col("sequence") > pl.col("sequence").min().over("user_id"))
    asked = asked.sort("*").with_columns(ask=pl.row_index().cast(pl.Int64) + 10**7)
    starts = later.join(asked.select("user_id", "ask", until="sequence"), on="user_id")
    starts = starts.filter(pl.col("sequence") < pl.col("until"))
    visits, test = (rows.with_columns(user_id="ask")[later.columns] for rows in (starts, asked))
    return Split(events, test, _some_visits, visits=visits)


def _some_visits(events):
    held = pl.col("user_id") % 50 == 0
    return next_clicks(events.filter(~held), events.filter(held))


def _one_purchase_each(events):
    bought = events.filter(is_goal(events)).sample(fraction=1, shuffle=True, seed=0)
    held = bought.filter(pl.len().over("user_id") > 1).unique("user_id", keep="first")
    return Split(events.join(held, on=events.columns, how="anti"), held[PAIR])


def _table(name, table="events"):
    rows = pl.read_parquet(dataset(name) / f"{table}.parquet")
    return sampled(rows) if "user_id" in rows.columns else rows


def in_order(name, has_items=False, **settings):
    items = _table(name, "items") if has_items else None
    return replace(last_step(_table(name)), items=items, **settings)


def dated_ratings(name):
    return published(name, "user_id, item_id, rating, rated_at::TIMESTAMP AS rated_at")


def stars(name, days):
    ratings, attributes = dated_ratings(name)
    return replace(last_days(days, ratings), **attributes)


def retail(include_rated):
    """The rows with a customer and a positive quantity. Descriptions come from training rows."""
    lines = pl.read_csv(dataset("online-retail") / "online-retail.csv.gz", infer_schema=False)
    lines = lines.select(
        user_id=pl.col("CustomerID").cast(pl.Float64).cast(pl.Int64),
        item_id="StockCode",
        rated_at=pl.col("InvoiceDate").str.to_datetime(),
        order_id="InvoiceNo",
        quantity=pl.col("Quantity").cast(pl.Int64),
        description="Description",
    )
    cut = last_days(
        28, sampled(lines.filter(pl.col("user_id").is_not_null(), pl.col("quantity") > 0))
    )
    items = cut.train.group_by("item_id").agg(pl.col("description").mode().min()).sort("item_id")
    train, test = cut.train.drop("description"), cut.test.drop("description")
    return replace(cut, train=train, test=test, items=items, include_rated=include_rated)


def diginetica():
    cut = next_clicks(_table("diginetica"), _table("diginetica", "later"))
    return replace(cut, include_rated=True, n=20)


def taobao():
    events, test = _table("taobao"), _table("taobao", "test")
    return Split(events, test, _one_purchase_each, load_options={"goal": "buy"})


def citeulike():
    events, items = _table("citeulike-t"), _table("citeulike-t", "items")
    is_new = pl.col("item_id") % 5 == 0
    among = items.filter(is_new).select("item_id")
    return Split(events.filter(~is_new), events.filter(is_new), items=items, among=among)


# Each with the measures that its papers report, the one to tune on first. The quickest come first.
TASKS = {
    "ml-100k, new": (partial(stars, "ml-100k", 28), ["nDCG"]),
    "movietweetings-100k, new": (partial(stars, "movietweetings-100k", 14), ["nDCG"]),
    "online-retail, all": (partial(retail, True), ["nDCG"]),
    "online-retail, new": (partial(retail, False), ["nDCG"]),
    "beauty, new": (partial(in_order, "beauty", has_items=True), ["nDCG"]),
    "sports, new": (partial(in_order, "sports", has_items=True), ["nDCG"]),
    "ml-1m-order, new": (partial(in_order, "ml-1m-order"), ["nDCG"]),
    "ta-feng, all": (partial(in_order, "ta-feng", include_rated=True), ["nDCG", "recall"]),
    "taobao, new": (taobao, ["hit rate"]),
    "citeulike-t, new items": (citeulike, ["nDCG"]),
    "diginetica, all": (diginetica, ["hit rate", "MRR"]),
}
