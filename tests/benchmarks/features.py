"""Every feature through Python, the shell and SQL, on a small and a large generated shop."""

from functools import partial

import polars as pl

import recsql
from tests.benchmarks.inputs import PAIR, sample_share
from tests.benchmarks.measuring import median_seconds, seconds, shell, warm_up
from tests.benchmarks.page import Table, duration
from tests.benchmarks.shop import write_shop

DB, USER, ITEM, CART = "features.duckdb", 5, 40, [40, 41, 77]
SIZES = {"small": 50_000, "large": 1_000_000}
WAYS = ["Python", "shell", "SQL"]
WIDTH = Table("features", ["work", *(f"{size}: {way}" for size in SIZES for way in WAYS)])

RULES = {"among": "stocked", "exclude": "mailed", "groups": "labels", "boost": "boosts"}
RULES |= {"max_per_group": 2, "new_items": 1}
FLAGS = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in RULES.items())
NAMED = ", ".join(f"{name} := {value!r}" for name, value in RULES.items())

# Each feature's Python, its command after the database, and its SQL.
ASKING = {
    "one list": (partial(recsql.recommend, users=USER), f"recommend {USER}", f"recommend({USER})"),
    "one list, every rule": (
        partial(recsql.recommend, users=USER, **RULES),
        f"recommend {USER} {FLAGS}",
        f"recommend({USER}, {NAMED})",
    ),
    "everyone's lists": (recsql.recommend, "recommend -o out.parquet", "recommendations"),
    "300 lists, every rule": (
        partial(recsql.recommend, users_from="few", **RULES),
        f"recommend --users-from few {FLAGS} -o out.parquet",
        f"recommend_many('few', {NAMED})",
    ),
    "a visit's next item": (
        partial(recsql.recommend_basket, items=CART, in_order=True),
        f"basket {' '.join(map(str, CART))} --in-order",
        f"recommend_basket({CART}, in_order := true)",
    ),
    "`buy_again`": (
        partial(recsql.buy_again, user=USER),
        f"buy-again {USER}",
        f"buy_again({USER})",
    ),
    "`buy_again` for 300": (
        partial(recsql.buy_again, users_from="few"),
        "buy-again --users-from few -o out.parquet",
        "buy_again_many('few')",
    ),
    "`trending`": (recsql.trending, "trending", "trending()"),
    **{
        f"`{job}`": (
            lambda db, job=job, key=key: getattr(recsql, job)(db, key),
            f"{job.replace('_', '-')} {key}",
            f"{job}({key})",
        )
        for job, key in (
            ("bought_together", ITEM),
            ("similar_items", ITEM),
            ("best_users", ITEM),
            ("similar_users", USER),
        )
    },
    "`rerank`, 10,000 pairs": (
        partial(recsql.rerank, pairs="pairs"),
        "rerank pairs -o out.parquet",
        "rerank('pairs')",
    ),
    "`predict`, 10,000 pairs": (
        partial(recsql.predict, pairs="pairs"),
        "predict pairs -o out.parquet",
        "score('pairs')",
    ),
    "`explain`": (
        partial(recsql.explain, user=USER, item=ITEM),
        f"explain {USER} {ITEM}",
        f"explain({USER}, {ITEM})",
    ),
}
WORKING = {
    "`fit`": (recsql.fit, "fit", "fit()"),
    "`evaluate`": (recsql.evaluate, "evaluate", "evaluate()"),
    "`report`": (partial(recsql.report, output="a.html"), "report -o a.html", None),
    "`publish`": (partial(recsql.publish, out="out.duckdb"), "publish out.duckdb", None),
}


def features(size):
    def row(work, times):
        cells = zip(WAYS, times, strict=False)
        return WIDTH.row(work, {f"{size}: {way}": t and duration(t) for way, t in cells})

    warm_up()
    files = write_shop("shop", int(SIZES[size] * sample_share()), stars=True)
    flags = [f"--{role}={file}" for role, file in files.items()]
    loads = partial(recsql.load, DB, **files), partial(shell, "load", "other.duckdb", *flags)
    yield row("`load`", map(seconds, loads))
    _add_tables(files)
    for works, repeats in ((WORKING, 1), (ASKING, 3)):
        for work, ways in works.items():
            yield row(work, _times(*ways, repeats))


def _times(python, command, query, repeats):
    name, *words = command.split()
    in_shell = median_seconds(lambda _: shell(name, DB, *words), repeats)
    with recsql.connect(DB) as con:
        in_python = median_seconds(lambda _: python(con), repeats)
        in_sql = query and median_seconds(
            lambda _: con.sql(f"FROM recsql.{query}").to_arrow_table(), repeats
        )
    return in_python, in_shell, in_sql


def _add_tables(files):
    events, items = pl.read_parquet(files["ratings"]), pl.read_parquet(files["items"])
    few = events.select("user_id").unique().sort("user_id").head(300)
    some = events.select(PAIR).join(few, "user_id")
    tables = {
        "few": few,
        "pairs": some.sample(10_000, with_replacement=True, seed=0),
        "mailed": some.sample(3000, with_replacement=True, seed=1).with_columns(
            pl.col("item_id") + 1
        ),
        "stocked": items.filter(pl.col("item_id") % 3 > 0),
        "labels": items.select("item_id", label="genre"),
        "boosts": items.gather_every(10).select("item_id", boost=1.5),
    }
    with recsql.connect(DB) as con:
        for name, rows in tables.items():
            con.from_arrow(rows.to_arrow()).create(name)


PARTS = {size: partial(features, size) for size in SIZES}
