"""A search: the held-out ratings, the trials on them, and their record."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from functools import partial
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError
from recsql.evaluation.search.coordinate_search import Space
from recsql.evaluation.search.space import checked_space, usual_space
from recsql.evaluation.search.trials import METRICS, Trainer, Trials, held_out_errors
from recsql.fitting import model_tables
from recsql.fitting.footprint import footprint
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.saved_options import check_name, for_any_predictor, stored_options
from recsql.fitting.settings import PREDICTORS, Settings, predictor_options
from recsql.fitting.splitting import FEWEST_TO_TUNE, first_round_split
from recsql.runtime.options import Options, option
from recsql.runtime.progress import log
from recsql.stages.predictors.unrated import with_borrowed_biases
from recsql.stages.training import Training
from recsql.store import database, schema
from recsql.store.copying import in_current_format
from recsql.store.database import Database
from recsql.store.resources import Resources, check_memory, limited

_TYPES = {int: pl.Int64, float: pl.Float64, str: pl.String, bool: pl.Boolean}


@dataclass(frozen=True)
class SearchOptions(Options):
    predictor: str = option("cmf", str, "Whose settings are searched.", choices=list(PREDICTORS))
    trials: int = option(20, int, "The most settings to try.", low=1, high=10_000)
    metric: str = option("rmse", str, "The error that ranks the trials.", choices=METRICS)
    fit: bool = option(False, bool, "Fit the model with the best settings.")


def run_trials(
    db: Database,
    model: str,
    plan: SearchOptions,
    space: Space | None,
    options: dict[str, Any],
    resources: Resources,
) -> tuple[pl.DataFrame, Trials]:
    """Run and keep the trials. `options` are those of `fit` that they all share."""
    check_name(model)
    with database.reading(db) as given, limited(given, resources), in_current_format(given) as con:
        stored = stored_options(con, model)
        base = for_any_predictor(stored) | options
        settings = Settings.parse(base)
        space = None if space is None else checked_space(space, base)
        check_memory(con, resources, footprint(con, settings))
        with numbering(con):
            data = _split(
                read_training(con, settings.fit.liked_from, settings.fit.seed, with_log=True)
            )
            tried = Trials(
                base, partial(_measure, con, data, Trainer(data), resources), plan.metric
            )
            tried.run({})
            if stored.get("predictor") == plan.predictor and plan.trials > 1:
                own = asdict(settings.predictor)
                tried.run({k: v for k, v in stored.items() if k not in base and own.get(k, v) != v})
            if space is None:
                space = {k: v for k, v in usual_space(settings, data).items() if k not in options}
            tried.explore(space, plan.trials)
    result = _frame(tried)
    _keep(db, model, tried, result)
    return result, tried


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


def _frame(tried: Trials) -> pl.DataFrame:
    """A row per trial, with a column for each option that any trial set."""
    changed = {name for trial in tried.done for name in trial.changes}
    declared = fields(predictor_options(tried.base["predictor"]))
    types: dict[str, Any] = {"rank": pl.Int64, "trial": pl.Int64}
    types |= {f.name: _TYPES[f.metadata["kind"]] for f in declared if f.name in changed}
    types |= dict.fromkeys([*METRICS, "seconds"], pl.Float64) | {"error": pl.String}
    rows = [
        asdict(trial.settings.predictor)
        | trial.errors
        | {"rank": rank, "trial": tried.done.index(trial) + 1}
        | {"seconds": trial.seconds, "error": trial.failure}
        for rank, trial in enumerate(tried.ranked(), 1)
    ]
    return pl.DataFrame(rows, schema=types)


def _keep(db: Database, model: str, tried: Trials, result: pl.DataFrame) -> None:
    rows = result.select(
        "rank",
        "trial",
        *METRICS,
        "seconds",
        "error",
        options=pl.Series([json.dumps(trial.settings.as_dict()) for trial in tried.ranked()]),
        metric=pl.lit(tried.metric),
        searched_at=datetime.now(UTC).replace(tzinfo=None),
    )
    try:
        with database.writing(db) as con:
            schema.install(con)
            con.execute("DELETE FROM recsql.model_trials WHERE model = ?", [model])
            model_tables.insert(con, "model_trials", model, rows.to_arrow())
    except DatabaseError as error:
        log.info("The trials are not kept in recsql.trials: %s", error)
