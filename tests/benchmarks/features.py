"""Every feature's time, peak memory and quality, on small, dense, very sparse and large ratings."""

from functools import partial

import duckdb

import recsql
from recsql.fitting.settings import PREDICTORS
from tests.benchmarks import inputs
from tests.benchmarks.measuring import measured, ndcg, peer, rmse, shell, warm_up

DB = "features.duckdb"


def features(make_split):
    warm_up()
    split = make_split()
    yield from building(split)
    yield from asking(split)


def building(split):
    tables = {"ratings": split.train, "users": split.users, "items": split.items}
    files = {role: f"{role}.parquet" for role, table in tables.items() if table is not None}
    for role, file in files.items():
        tables[role].write_parquet(file)
    command = ["load", "other.duckdb", *(f"--{role}={file}" for role, file in files.items())]
    yield _timed("load", partial(recsql.load, DB, **files), command)
    for predictor in PREDICTORS:
        model = "default" if predictor == "bayes_cmf" else predictor
        others = (["fit", DB], "FROM recsql.fit()") if model == "default" else ()
        row = _timed(f"fit {predictor}", partial(recsql.fit, DB, model, predictor), *others)
        error = rmse(recsql.predict(DB, split.test, model)["predicted_rating"], split)
        yield row | {"quality": f"RMSE {error:.4f}"}
    recsql.fit(DB, "fcm", "bias", "fcm")
    with duckdb.connect(DB, read_only=True) as con:
        stages = con.execute("SELECT (model, stage), seconds FROM recsql.fit_stages").fetchall()
    seconds, quality = dict(stages), f"nDCG@10 {ndcg(recsql.recommend(DB), split):.4f}"
    yield {"work": "its spectral clustering", "Python s": seconds["bias", "clusters"]}
    yield {"work": "its fcm clustering", "Python s": seconds["fcm", "clusters"]}
    yield {"work": "its ranker", "Python s": seconds["default", "ranker"], "quality": quality}
    for model in (*PREDICTORS.keys() - {"bayes_cmf"}, "fcm"):
        recsql.drop_model(DB, model)
    for name, settings in (("surprise", {"method": "svd"}), ("libmf", {}), ("lenskit", {})):
        took = peer(name, split, **settings)
        yield _row(f"peer: {name}", took, f"RMSE {rmse(took.predictions, split):.4f}")


def asking(split):
    users = split.train["user_id"].unique().sort().head(1000).to_list()
    user, item = users[0], split.test["item_id"][0]
    split.test.write_parquet("pairs.parquet")
    # Each feature in Python, in the shell, and in SQL.
    ways = {
        "recommend one": (
            lambda: recsql.recommend(DB, user),
            ["recommend", DB, user],
            f"FROM recsql.recommend('{user}')",
        ),
        "recommend 1,000": (
            lambda: recsql.recommend(DB, users),
            ["recommend", DB, *users, "--format", "csv"],
            "WITH few AS (SELECT DISTINCT user_id FROM recsql.rating_log ORDER BY 1 LIMIT 1000) "
            "FROM recsql.recommend_many('few')",
        ),
        "recommend all": (
            lambda: recsql.recommend(DB),
            ["recommend", DB, "--format", "csv"],
            "FROM recsql.recommendations WHERE rank <= 10",
        ),
        "predict the test rows": (
            lambda: recsql.predict(DB, split.test),
            ["predict", DB, "pairs.parquet", "--format", "csv"],
            "FROM recsql.score('pairs.parquet')",
        ),
        "explain": (
            lambda: recsql.explain(DB, user, item),
            ["explain", DB, user, item],
            f"FROM recsql.explain('{user}', '{item}')",
        ),
        "evaluate": (lambda: recsql.evaluate(DB), ["evaluate", DB], "FROM recsql.evaluate()"),
        "report": (lambda: recsql.report(DB, "a.html"), ["report", DB, "-o", "a.html"]),
        "publish": (lambda: recsql.publish(DB, "out.duckdb"), ["publish", DB, "out.duckdb"]),
    }
    for work, way in ways.items():
        yield _timed(work, *way)


def _timed(work, python, command=None, query=None):
    with measured() as took:
        python()
    row = _row(work, took)
    if command:
        with measured() as took:
            shell(*command)
        row["shell s"] = took.seconds
    if query:
        with recsql.connect(DB) as con, measured() as took:
            con.execute(f"CREATE TEMP TABLE result AS {query}")
        row["SQL s"] = took.seconds
    return row


def _row(work, took, quality=None):
    return {"work": work, "Python s": took.seconds, "GB": took.gigabytes, "quality": quality}


PARTS = {
    "small: ml-100k": partial(features, partial(inputs.real, "ml-100k")),
    "dense: generated": partial(features, inputs.dense),
    "very sparse: book-crossing": partial(features, partial(inputs.real, "book-crossing")),
    "large: ml-1m": partial(features, partial(inputs.real, "ml-1m")),
}
