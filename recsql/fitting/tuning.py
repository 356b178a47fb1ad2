"""Tuning on held-out ratings. The first round is stored in a scratch database, so that the
thresholds are chosen on the very predictions that SQL serves."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting import model_tables
from recsql.fitting.rounds import Round
from recsql.fitting.settings import FitOptions
from recsql.runtime.sqlfiles import script
from recsql.stages.gate.thresholds import (
    Thresholds,
    build_grid,
    choose_thresholds,
    untuned_thresholds,
)
from recsql.stages.ordering.blend import Blend, learn_blend
from recsql.stages.ordering.calibration import Chance, fit_chance
from recsql.stages.ordering.teaching import Tried
from recsql.stages.training import Scale
from recsql.store import schema
from recsql.store.database import record, registered
from recsql.store.resources import current_limits, scratch_database
from recsql.store.switches import switched

MODEL = "first round"


@dataclass(frozen=True)
class Tuning:
    thresholds: Thresholds
    chance: Chance
    blend: Blend
    grid: pa.Table | None = None
    metrics: dict[str, Any] | None = None


def untuned(scale: Scale) -> Tuning:
    chance = fit_chance(np.empty(0), np.empty(0, bool), scale)
    return Tuning(untuned_thresholds(scale), chance, Blend())


@contextmanager
def scored_round(con: Connection, learnt: Round, options: FitOptions) -> Iterator[Connection]:
    """A scratch database that holds the round, and its held-out ratings in the table `scored`."""
    data = learnt.data
    with scratch_database(current_limits(con)) as scratch:
        scratch.execute(script("queries/fitting/no_sources"))
        schema.install_tables(scratch)
        parts = {"votes": learnt.predictor.vote is not None, "several": False}
        scratch.execute(switched(scratch, "queries/fitting/scratch_macros", parts))
        constants = model_tables.predictor_constants(learnt.predictor, data)
        model_tables.insert_row(
            scratch, "model_info", MODEL, constants | {"predictor": options.predictor}
        )
        for side, rows in model_tables.parameters(learnt).items():
            model_tables.insert(scratch, f"model_{side}s", MODEL, rows)
        model_tables.store_neighbours(scratch, MODEL, learnt.predictor)
        model_tables.store_ratings(scratch, MODEL, data)
        model_tables.store_averages(scratch, MODEL, options.form)
        score_held_out(scratch, learnt)
        yield scratch


def score_held_out(scratch: Connection, learnt: Round) -> None:
    assert learnt.data.held_out is not None
    held_out = pa.table(list(learnt.data.held_out), names=["asker", "item_no", "rating"])
    with registered(scratch, "held_out", held_out):
        scratch.execute(script("queries/fitting/score_held_out"), {"model": MODEL})


def tune(scratch: Connection, first: Round, tried: Tried | None, options: FitOptions) -> Tuning:
    scale = first.data.scale
    assert scale is not None
    predicted, liked = (
        scratch.execute(
            "SELECT predicted_rating, rating >= ?::FLOAT FROM scored ORDER BY asker, item_no",
            [scale.liked_from],
        )
        .fetchnumpy()
        .values()
    )
    if not liked.any() and options.min_precision is None:
        return untuned(scale)
    build_grid(scratch, scale)
    thresholds = choose_thresholds(scratch, options, later=first.data.held_out_later)
    scratch.execute(script("queries/fitting/judge_held_out"), thresholds._asdict())
    metrics = record(
        scratch, script("queries/evaluation/verdict_metrics"), {"liked_from": scale.liked_from}
    )
    chance, blend = fit_chance(predicted, liked, scale), Blend()
    if tried is not None and len(tried.users):
        model_tables.insert_row(scratch, "thresholds", MODEL, thresholds._asdict())
        may_page = options.fills == "auto" and options.min_precision is None
        blend = learn_blend(tried, _estimates(scratch, tried), chance, may_page, options.seed)
    return Tuning(
        thresholds,
        chance,
        blend,
        scratch.sql("FROM grid ORDER BY alpha, beta, gamma").to_arrow_table(),
        metrics | thresholds._asdict() | {"test_ratings": len(liked)},
    )


def _estimates(scratch: Connection, tried: Tried) -> Any:
    pairs = {"asker": tried.users, "item_no": tried.items, "place": np.arange(len(tried.users))}
    with registered(scratch, "_recsql_pairs", pa.table(pairs)):
        found = scratch.execute(script("queries/fitting/score_pairs"), {"model": MODEL})
        return tuple(found.fetchnumpy().values())
