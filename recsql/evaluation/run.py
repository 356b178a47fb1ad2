"""`recsql.evaluate`."""

import logging
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError, OptionError, unknown_model
from recsql.evaluation.export import export_test, exported
from recsql.evaluation.fold import evaluate_fold
from recsql.evaluation.lists import Row
from recsql.evaluation.plan import Plan
from recsql.evaluation.results import combined, shown_columns
from recsql.evaluation.verdict import verdict
from recsql.fitting import model_tables
from recsql.fitting.footprint import footprint
from recsql.fitting.saved_options import for_any_predictor, stored_options
from recsql.fitting.settings import Settings
from recsql.runtime.progress import log, steps
from recsql.sparse.scaleout import Workers, connected
from recsql.store import database, schema
from recsql.store.copying import in_current_format
from recsql.store.database import Database, scalar
from recsql.store.resources import Resources, check_memory, current_limits, limited

RATINGS_PER_WORKER = 5_000_000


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
    """How well a model's settings do on events that they have not seen, beside simple rivals.

    Dated events get a backtest: a fit on everything up to `cutoff`, tested on the `horizon` that
    follows. Each fold is fitted afresh in a scratch database, so the stored model stays as it is.
    `options` are those of `Plan` (split, cutoff, horizon, n, metrics, ...), and any of `fit`'s, to
    try a change. `test` is a source of test ratings or purchases, in place of a split.

    The result has a row per method. The verdict is logged first, as a warning if a rival is ahead.
    For a stored model with no change, the result is also kept in `recsql.evaluations`.
    """
    plan = Plan(**{f.name: options.pop(f.name) for f in fields(Plan) if f.name in options})
    if test is not None and (plan.cutoff or plan.horizon):
        raise OptionError("test takes the place of a split: give it, or a cutoff and a horizon")
    resources = Resources(threads, memory_limit)
    with (
        connected(scheduler, shared_folder) as workers,
        database.reading(db) as con,
        limited(con, resources),
    ):
        result = measure(con, model, plan, options, test, resources, workers)
        fit = con.sql(
            "SELECT fitted_at, options FROM recsql.models WHERE model = ?", params=[model]
        )
        fit = fit.pl()
    if found := verdict(result.to_dicts()):
        log.log(logging.WARNING if found.rival_leads else logging.INFO, "%s", found)
    if len(fit) and not options:
        _keep(db, model, result.join(fit, how="cross", maintain_order="left"))
    return result.select(shown_columns(plan))


def measure(
    con: Connection,
    model: str,
    plan: Plan = Plan(),  # noqa: B008 (frozen)
    changes: dict[str, Any] | None = None,
    test: Any = None,
    resources: Resources = Resources(),  # noqa: B008 (frozen)
    workers: Workers | None = None,
) -> pl.DataFrame:
    """An evaluation with the columns of `recsql.evaluations`. Nothing is written."""
    stored = stored_options(con, model)
    if not stored and model != "default":  # the default model need not exist yet
        raise unknown_model(model)
    settings = Settings.parse(changes or {}, _inherited(stored, changes or {}))
    settings = replace(settings, fit=replace(settings.fit, stored=plan.n))
    with (
        in_current_format(con) as current,
        exported(current, workers.folder if workers else None) as folder,
    ):
        check_memory(con, resources, footprint(current, settings, holds_ratings=workers is None))
        if test is not None:
            export_test(con, test, folder)
        folds = range(plan.folds if plan.split == "kfold" and test is None else 1)
        results = _run_folds(con, [(folder, fold, settings, plan) for fold in folds], workers)
    return combined([row for rows in results for row in rows], plan)


def _inherited(stored: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Another predictor does not inherit the stored one's own options."""
    if changes.get("predictor", stored.get("predictor")) != stored.get("predictor"):
        return for_any_predictor(stored)
    return stored


def _run_folds(con: Connection, folds: list[Any], workers: Workers | None) -> list[list[Row]]:
    """On a cluster, small folds run side by side, and a large one is spread over the workers."""
    if workers and scalar(con, "SELECT count(*) FROM recsql.rating_rows") <= RATINGS_PER_WORKER:
        return workers.run(evaluate_fold, folds, ({"threads": 1},))
    limits = current_limits(con)
    run = partial(evaluate_fold, limits=limits, workers=workers)
    return [run(*fold) for fold in steps(folds, "folds")]


def _keep(db: Database, model: str, result: pl.DataFrame) -> None:
    rows = result.with_columns(evaluated_at=datetime.now(UTC).replace(tzinfo=None))
    try:
        with database.writing(db) as con:
            schema.install(con)
            model_tables.insert(con, "model_evaluations", model, rows.to_arrow())
    except (DatabaseError, ModelError) as error:
        log.info("The result is not kept in recsql.evaluations: %s", error)
