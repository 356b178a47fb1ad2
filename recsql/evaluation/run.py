"""`recsql.evaluate`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError, OptionError, unknown_model
from recsql.evaluation.fold import Row, evaluate_fold
from recsql.evaluation.plan import METRICS, Plan
from recsql.fitting import model_tables
from recsql.fitting.footprint import footprint
from recsql.fitting.reading import default_liked_from
from recsql.fitting.saved_options import for_any_predictor, stored_options
from recsql.fitting.settings import Settings
from recsql.runtime.progress import log, steps
from recsql.runtime.sqlfiles import script
from recsql.serving.pairs import as_table
from recsql.sparse.scaleout import Workers, connected
from recsql.store import database
from recsql.store.database import Database, record, scalar
from recsql.store.resources import Resources, check_memory, current_limits, limited

RATINGS_PER_WORKER = 5_000_000
_EXPORTED = ("users", "items", "item_titles", "attribute_overrides")
_THRESHOLDS = ("alpha", "beta", "gamma")


def evaluate(
    db: Database,
    model: str = "default",
    *,
    test: Any = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    scheduler: Any = None,
    shared_folder: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """How well a model's settings do on ratings that they have not seen, beside the controls.

    Each fold is fitted afresh in a scratch database, so the stored model stays as it is. `options`
    are those of `Plan` (split, folds, n, metrics, ...), and any of `fit`'s, to try a change. `test`
    is a source of test ratings, in place of a split. The result has a row per method, averaged
    over the folds; for a stored model with no change, it is also kept in `recsql.metrics`.
    """
    if not isinstance(options.get("metrics", ""), str):
        options["metrics"] = ",".join(options["metrics"])
    plan = Plan(**{f.name: options.pop(f.name) for f in fields(Plan) if f.name in options})
    resources = Resources(threads, memory_limit)
    with (
        connected(scheduler, shared_folder) as workers,
        database.reading(db) as con,
        limited(con, resources),
    ):
        stored = stored_options(con, model)
        if not stored and model != "default":  # the default model need not exist yet
            raise unknown_model(model)
        settings = fold_settings(con, changed_options(stored, options), plan)
        check_memory(con, resources, footprint(con, settings, holds_ratings=workers is None))
        parent = workers.folder if workers else None
        with exported(con, plan, settings.fit.seed, test, parent) as folder:
            folds = range(plan.folds if plan.split == "kfold" and test is None else 1)
            results = _run_folds(con, [(folder, fold, settings, plan) for fold in folds], workers)
    result = summarised([row for rows in results for row in rows], plan)
    if stored and not options:
        _keep(db, model, result, "given" if test is not None else plan.split, plan.n)
    return result


def changed_options(stored: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Another predictor does not inherit the stored one's own options."""
    if changes.get("predictor", stored.get("predictor")) != stored.get("predictor"):
        stored = for_any_predictor(stored)
    return stored | changes


def fold_settings(con: Connection, options: dict[str, Any], plan: Plan) -> Settings:
    """Every fold gets the `liked_from` of the whole scale, and stores lists of length n."""
    settings = Settings.parse(options)
    scale = record(con, "SELECT min(rating) AS low, max(rating) AS high FROM recsql.rating_rows")
    liked_from = settings.fit.liked_from
    if liked_from is None and scale["low"] is not None:
        liked_from = default_liked_from(**scale)
    return replace(settings, fit=replace(settings.fit, liked_from=liked_from, stored=plan.n))


@contextmanager
def exported(
    con: Connection, plan: Plan, seed: int, test: Any = None, parent: Path | None = None
) -> Iterator[str]:
    """A temporary folder with the ratings, marked by fold, and the attributes, as Parquet."""
    if plan.split == "time" and test is None:
        undated = "SELECT count(*) - count(rated_at) FROM recsql.ratings"
        if count := scalar(con, undated):
            raise OptionError(f"a time split needs dates, and {count:,} ratings have no rated_at")
    with TemporaryDirectory(prefix="recsql-", dir=parent) as folder:
        target = str(Path(folder, "ratings.parquet"))
        if test is None:
            arguments = {"split": plan.split, "share": plan.test_share, "seed": seed}
            arguments |= {"folds": plan.folds, "known": plan.known}
            con.sql(script("queries/evaluation/folds"), params=arguments).write_parquet(target)
        else:
            with as_table(con, test, "_recsql_test", columns=3):
                con.sql(script("queries/evaluation/given_fold")).write_parquet(target)
        for table in _EXPORTED:
            con.sql(f"FROM recsql.{table}").write_parquet(str(Path(folder, f"{table}.parquet")))
        yield folder


def summarised(rows: list[Row], plan: Plan) -> pl.DataFrame:
    """The folds' mean for each method, with the wanted measures alone."""
    measures = [name for name in METRICS if name in plan.wanted] + ["fallback_share"]
    measures += _THRESHOLDS if plan.needs.gate else ()
    types = {"method": pl.String} | dict.fromkeys(measures, pl.Float64) | {"test_ratings": pl.Int64}
    return (
        pl.DataFrame(rows, schema=types)
        .group_by("method", maintain_order=True)
        .agg(pl.col(measures).mean(), pl.col("test_ratings").sum())
        .filter(pl.any_horizontal(pl.col(measures).is_not_null()) | plan.needs.gate)
    )


def _run_folds(con: Connection, folds: list[Any], workers: Workers | None) -> list[list[Row]]:
    """On a cluster, small folds run side by side, and a large one is spread over the workers."""
    if workers and scalar(con, "SELECT count(*) FROM recsql.rating_rows") <= RATINGS_PER_WORKER:
        return workers.run(evaluate_fold, folds, ({"threads": 1},))
    limits = current_limits(con)
    run = partial(evaluate_fold, limits=limits, workers=workers)
    return [run(*fold) for fold in steps(folds, "folds")]


def _keep(db: Database, model: str, result: pl.DataFrame, split: str, n: int) -> None:
    now = datetime.now(UTC).replace(tzinfo=None)
    rows = result.with_columns(split=pl.lit(split), n=n, evaluated_at=now).to_arrow()
    try:
        with database.writing(db) as con:
            con.execute(
                "DELETE FROM recsql.model_metrics WHERE model = ? AND split = ?", [model, split]
            )
            model_tables.insert(con, "model_metrics", model, rows)
    except (DatabaseError, ModelError) as error:
        log.info("The result is not kept in recsql.metrics: %s", error)
