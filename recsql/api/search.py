"""`recsql.search`."""

import shlex
from dataclasses import asdict
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.api.fit import fit as fit_model
from recsql.errors import ModelError
from recsql.evaluation.search.coordinate_search import Space
from recsql.evaluation.search.run import SearchOptions, run_trials
from recsql.evaluation.search.trials import Trial
from recsql.fitting.settings import FitOptions, Settings
from recsql.runtime.progress import log
from recsql.store.database import Database
from recsql.store.resources import Resources


def search(
    db: Database,
    model: str = "default",
    predictor: str = SearchOptions.predictor,
    space: Space | None = None,
    trials: int = SearchOptions.trials,
    metric: str = SearchOptions.metric,
    seed: int = FitOptions.seed,
    *,
    fit: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Try a predictor's settings on ratings held out of training. The best trial comes first.

    `space` lists the values to try for any of the predictor's options, and `options` are those of
    `fit` that every trial shares. The defaults are always a trial, as are the stored model's
    settings if it has this predictor. The trials are kept in `recsql.trials`; the model changes
    only with `fit=True`.
    """
    plan = SearchOptions(predictor, trials, metric, fit)
    resources = Resources(threads, memory_limit)
    options |= {"predictor": predictor, "seed": seed}
    result, tried = run_trials(db, model, plan, space, options, resources)
    best = tried.ranked()[0]
    if best.failure and fit:
        raise ModelError(f"every trial failed, so nothing was fitted: {best.failure}")
    if best.failure:
        log.warning("Every trial failed: %s", best.failure)
    elif fit:
        log.info("%s", fit_model(db, model, **tried.base | best.changes, **asdict(resources)))
    else:
        log.info("To fit the best: %s", _command(db, model, best))
    return result


def _command(db: Database, model: str, best: Trial) -> str:
    """The shell command that fits a trial's settings."""
    usual = Settings.parse({"predictor": best.settings.fit.predictor}).as_dict()
    usual |= {"model": "default", "predictor": None}
    words = ["recsql", "fit", "DB" if isinstance(db, Connection) else str(db)]
    for name, value in ({"model": model} | best.settings.as_dict()).items():
        flag = name.replace("_", "-")
        if value != usual[name] and isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value != usual[name]:
            words += [f"--{flag}", str(value)]
    return shlex.join(words)
