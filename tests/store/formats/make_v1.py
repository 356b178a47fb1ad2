"""How the v1-*.duckdb.zst files were made, with recsql 0.1. They are never made again."""

from compression import zstd
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import recsql

rng = np.random.default_rng(0)
user, item = np.nonzero(rng.random((50, 30)) < 0.35)
again = rng.choice(len(user), 40)  # repeated pairs, with other ratings and times
user, item = np.append(user, user[again]), np.append(item, item[again])
stars = (3 + rng.normal(0, 1, (3, 30))[user % 3, item] + rng.normal(0, 0.7, len(user))).round()
times = np.datetime64("2024-01-01", "us") + rng.integers(200, size=len(user)).astype("m8[D]")
log = pl.DataFrame(
    {"user_id": user, "item_id": item, "rating": stars.clip(1, 5), "rated_at": times}
)
users = pl.DataFrame({"user_id": range(50), "region": ["north", "south"] * 25})
items = pl.DataFrame({"item_id": range(30), "title": [f"Tea {k}" for k in range(30)]})
items = items.with_columns(kind=pl.Series(["green", "black", "white"] * 10))


def stars_file(con):
    recsql.load(con, log, users, items)
    recsql.fit(con, factors=4, sweeps=20, clusters=3)
    recsql.evaluate(con, controls=False)
    con.execute("UPDATE recsql.thresholds SET alpha = 3.5, beta = 3")
    con.execute("INSERT INTO recsql.rating_log VALUES (3, 4, 1, NULL), (3, 4, 5, '2020-01-01')")


def knn_file(con):
    recsql.load(
        con, log.drop("rated_at").with_columns(pl.format("u{}", "user_id").alias("user_id"))
    )
    recsql.fit(con, predictor="item_knn", clusters=3)
    recsql.fit(con, "people", "user_knn", form="paper", clustering="fcm", clusters=3)


def purchases_file(con):
    recsql.load(con, log.drop("rating"), items=items)
    recsql.fit(con, clusters=3)


def in_place_file(con):
    for name, rows in {"reviews": log, "customers": users, "products": items}.items():
        con.from_arrow(rows.to_arrow()).create(name)
    recsql.load(con, "reviews", "customers", "products")
    recsql.fit(con, predictor="cmf", factors=4, clusters=3)
    recsql.erase_user(con, 7)


with TemporaryDirectory() as folder:
    for make in (stars_file, knn_file, purchases_file, in_place_file):
        path = Path(folder, f"v1-{make.__name__.removesuffix('_file')}.duckdb")
        with recsql.connect(path) as con:
            make(con)
            con.execute("DELETE FROM recsql.model_grid WHERE hash(alpha, beta, gamma) % 100 > 0")
        if make is stars_file:
            recsql.publish(path, Path(folder, "v1-snapshot.duckdb"))
    for path in Path(folder).glob("*.duckdb"):
        Path(__file__).with_name(f"{path.name}.zst").write_bytes(
            zstd.compress(path.read_bytes(), 19)
        )
