"""Fitting each variant on each fold, and choosing its thresholds in both ways.

The paper takes the best cell of the test ratings' own grid. Without the test ratings, the cell is
the best of the grid that the fit made on ratings held out of training.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.pipeline import fit_model
from recsql.fitting.rounds import Needs
from recsql.fitting.settings import Settings
from recsql.loading import load
from recsql.papers.pages import published
from recsql.runtime.options import Options, option
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training
from recsql.store.database import record, registered

FOLDS = 5
FIGURE_GAMMA = 3.4
# Where thresholds are chosen: the grid, and the margin by which a floor on precision must hold.
PROTOCOLS = {"test": ("test_grid", 0.0), "held out": ("recsql.grid", 2.0)}


@dataclass(frozen=True)
class Plan(Options):
    folds: int = option(FOLDS, int, "How many of the five folds to run.", low=1, high=FOLDS)
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


class Variant(NamedTuple):
    table: str
    method: str
    clustering: str
    form: str = "paper"
    ungated: str | None = None  # the name of its row without a gate, if it has one
    floors: bool = False  # whether it is in Table III too

    @property
    def predictor(self) -> str:
        return "user_knn" if self.table == "V" else "item_knn"


VARIANTS = [
    Variant("IV", "spectral", "spectral", ungated="no gate", floors=True),
    Variant("IV", "FCM", "fcm"),
    Variant("IV", "one cluster", "none", floors=True),
    Variant("IV", "random clusters", "random", floors=True),
    Variant("IV", "strong", "spectral", "strong", "strong, no gate", floors=True),
    Variant("V", "spectral", "spectral", ungated="no gate"),
    Variant("V", "FCM", "fcm"),
    Variant("V", "one cluster", "none"),
    Variant("V", "random clusters", "random"),
    Variant("V", "strong", "spectral", "strong", "strong, no gate"),
    Variant("VI", "spectral", "spectral", ungated="no gate"),
    Variant("VI", "one cluster", "none"),
    Variant("VI", "random clusters", "random"),
    Variant("VI", "strong", "spectral", "strong", "strong, no gate"),
]


@dataclass(frozen=True)
class _Sharing(Settings):
    """Variants that differ only in their clusters share each round's predictor, the costly part."""

    trained: dict[tuple[Any, ...], Fitted] = field(default_factory=dict)

    @property
    def train(self) -> Callable[..., Fitted]:
        train = super().train

        def once(data: Training, options: Options, previous: Fitted | None) -> Fitted:
            key = options, previous is None
            if key not in self.trained:
                self.trained[key] = train(data, options, previous)
            return self.trained[key]

        return once


class Results(NamedTuple):
    cells: pl.DataFrame  # the chosen thresholds and their test measures
    surfaces: pl.DataFrame  # test F1 by alpha and beta, at FIGURE_GAMMA
    distances: pl.DataFrame  # between the first fold's clusters


def measure(ratings: Path, plan: Plan) -> Results:
    cells, surfaces, distances = [], [], []
    runs = list(product(range(plan.folds), VARIANTS))
    with duckdb.connect() as source:
        load(source, ratings)
        predictors_of: Any = lru_cache(maxsize=1)(lambda fold, table: {})
        for fold, variant in steps(runs, "fits"):
            cold_start = variant.table == "VI"
            split = {"fold": fold, "folds": FOLDS, "seed": plan.seed, "cold_start": cold_start}
            marked = source.sql(script("queries/papers/fold"), params=split).pl()
            with duckdb.connect() as con:
                trained = predictors_of(fold, variant.table)
                _fit_and_score(con, marked, variant, plan.seed, trained)
                cells += [{"fold": fold + 1} | row for row in _chosen_cells(con, variant)]
                if variant.table == "IV":
                    method = pl.lit(variant.method)
                    surface = con.sql("FROM test_grid").pl().filter(gamma=FIGURE_GAMMA)
                    surfaces.append(surface.with_columns(method=method))
                    if fold == 0:
                        between = con.sql("FROM recsql.cluster_distances").pl()
                        distances.append(between.with_columns(method=method))
    return Results(
        pl.DataFrame(cells, infer_schema_length=None), pl.concat(surfaces), pl.concat(distances)
    )


def _fit_and_score(
    con: Connection, marked: pl.DataFrame, variant: Variant, seed: int, trained: dict[Any, Fitted]
) -> None:
    """Fit on the training rows, and make the table `test_grid` from the others."""
    load(con, marked.filter(tested=False).drop("tested"))
    options: dict[str, Any] = {"clustering": variant.clustering, "form": variant.form, "seed": seed}
    settings = Settings.parse(options | {"predictor": variant.predictor, "clusters": 10})
    fit_model(
        con,
        "default",
        _Sharing(settings.fit, settings.predictor, trained=trained),
        Needs(lists=False),
    )
    with registered(con, "test", marked.filter(tested=True)):
        con.execute("CREATE TEMP TABLE scored AS FROM recsql.score('test')")
    con.execute("CREATE TEMP TABLE test_grid AS FROM recsql.threshold_grid('scored', 4, 1, 5, 0.1)")


def _chosen_cells(con: Connection, variant: Variant) -> Iterator[dict[str, Any]]:
    floors = published("cbcf")["floor"].drop_nulls().unique(maintain_order=True)
    if variant.ungated == "no gate":
        lowest = record(con, 'SELECT "precision", recall, f1 FROM test_grid ORDER BY alpha LIMIT 1')
        yield {"table": variant.table, "method": "everything", "chosen_on": "test"} | lowest
    goals = [None, *floors] if variant.floors else [None]
    methods = [method for method in (variant.ungated, variant.method) if method]
    for method, protocol, floor in product(methods, PROTOCOLS, goals):
        plain = method == variant.ungated
        grid, margin = PROTOCOLS[protocol]
        arguments = {"chosen_on": grid, "plain": plain, "floor": floor, "standard_errors": margin}
        row = {"table": "III" if floor else variant.table, "method": method, "floor": floor}
        row["chosen_on"] = protocol
        try:
            yield row | record(con, script("queries/papers/chosen_cell"), arguments)
        except duckdb.InvalidInputException:  # no cell reaches the floor
            yield row
