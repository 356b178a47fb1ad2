"""`recsql.search`."""

import json
import shlex
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from functools import partial
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

import recsql
from recsql.errors import DatabaseError, ModelError
from recsql.evaluation.search.coordinate_search import Space
from recsql.evaluation.search.space import checked_space, usual_space
from recsql.evaluation.search.trials import METRICS, Bench, Trainer, Trial, held_out_errors
from recsql.fitting import model_tables
from recsql.fitting.footprint import footprint
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.saved_options import check_name, for_any_predictor, stored_options
from recsql.fitting.settings import PREDICTORS, FitOptions, Settings, predictor_options
from recsql.fitting.splitting import FEWEST_TO_TUNE, first_round_split
from recsql.runtime.options import Options, option
from recsql.runtime.progress import log
from recsql.stages.predictors.unrated import with_borrowed_biases
from recsql.stages.training import Training
from recsql.store import database, schema
from recsql.store.database import Database
from recsql.store.resources import Resources, check_memory, limited

_TYPES = {int: pl.Int64, float: pl.Float64, str: pl.String, bool: pl.Boolean}


@dataclass(frozen=True)
class SearchOptions(Options):
    predictor: str = option("cmf", str, "Whose settings are searched.", choices=list(PREDICTORS))
    trials: int = option(20, int, "The most settings to try.", low=1, high=10_000)
    metric: str = option("rmse", str, "The error that ranks the trials.", choices=METRICS)
    fit: bool = option(False, bool, "Fit the model with the best settings.")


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
    plan, resources = (
        SearchOptions(predictor, trials, metric, fit),
        Resources(threads, memory_limit),
    )
    check_name(model)
    options |= {"predictor": predictor, "seed": seed}
    with database.reading(db) as con, limited(con, resources):
        stored = stored_options(con, model)
        base = for_any_predictor(stored) | options
        settings = Settings.parse(base)
        space = None if space is None else checked_space(space, base)
        check_memory(con, resources, footprint(con, settings))
        with numbering(con):
            data = _split(read_training(con, settings.fit.liked_from, seed, with_log=True))
            bench = Bench(base, partial(_measure, con, data, Trainer(data), resources), metric)
            bench.run({})
            if stored.get("predictor") == predictor and plan.trials > 1:
                own = asdict(settings.predictor)
                bench.run({k: v for k, v in stored.items() if k not in base and own.get(k, v) != v})
            if space is None:
                space = {k: v for k, v in usual_space(settings, data).items() if k not in options}
            bench.explore(space, plan.trials)
    result = _frame(bench)
    _keep(db, model, bench, result)
    best = bench.ranked()[0]
    if best.failure and fit:
        raise ModelError(f"every trial failed, so nothing was fitted: {best.failure}")
    if best.failure:
        log.warning("Every trial failed: %s", best.failure)
    elif fit:
        log.info("%s", recsql.fit(db, model, **base | best.changes, **asdict(resources)))
    else:
        log.info("To fit the best: %s", _command(db, model, best))
    return result


def _split(data: Training) -> Training:
    """The ratings that a fit with this seed holds out."""
    if data.scale is None:
        raise ModelError("a search measures predicted ratings, and this table has no rating column")
    if (split := first_round_split(data)) is None:
        raise ModelError(f"a search needs {FEWEST_TO_TUNE} ratings or more: fit with the defaults")
    return split


def _measure(
    con: Connection, data: Training, trainer: Trainer, resources: Resources, settings: Settings
) -> dict[str, float]:
    check_memory(con, resources, footprint(con, settings, holds_ratings=False))
    return held_out_errors(con, data, with_borrowed_biases(trainer.train(data, settings), data))


def _frame(bench: Bench) -> pl.DataFrame:
    """A row per trial, with a column for each option that any trial set."""
    changed = {name for trial in bench.trials for name in trial.changes}
    declared = fields(predictor_options(bench.base["predictor"]))
    types: dict[str, Any] = {"rank": pl.Int64, "trial": pl.Int64}
    types |= {f.name: _TYPES[f.metadata["kind"]] for f in declared if f.name in changed}
    types |= dict.fromkeys([*METRICS, "seconds"], pl.Float64) | {"error": pl.String}
    rows = [
        asdict(trial.settings.predictor)
        | trial.errors
        | {"rank": rank, "trial": bench.trials.index(trial) + 1}
        | {"seconds": trial.seconds, "error": trial.failure}
        for rank, trial in enumerate(bench.ranked(), 1)
    ]
    return pl.DataFrame(rows, schema=types)


def _keep(db: Database, model: str, bench: Bench, result: pl.DataFrame) -> None:
    rows = result.select(
        "rank",
        "trial",
        *METRICS,
        "seconds",
        "error",
        options=pl.Series([json.dumps(trial.settings.as_dict()) for trial in bench.ranked()]),
        metric=pl.lit(bench.metric),
        searched_at=datetime.now(UTC).replace(tzinfo=None),
    )
    try:
        with database.writing(db) as con:
            schema.install(con)
            con.execute("DELETE FROM recsql.model_trials WHERE model = ?", [model])
            model_tables.insert(con, "model_trials", model, rows.to_arrow())
    except DatabaseError as error:
        log.info("The trials are not kept in recsql.trials: %s", error)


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
