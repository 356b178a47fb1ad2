"""`recsql.fit`."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from recsql.attributes import describe_columns, read_once
from recsql.fitting.footprint import footprint
from recsql.fitting.pipeline import fit_model
from recsql.fitting.saved_options import check_name
from recsql.fitting.settings import FitOptions, Settings
from recsql.runtime.sqlfiles import script
from recsql.sparse.scaleout import connected
from recsql.store import database, schema
from recsql.store.database import Database, record
from recsql.store.resources import Resources, check_memory, limited


@dataclass(frozen=True)
class FitReport:
    """What a fit made. Precision, recall and F1 are on the ratings that chose the thresholds."""

    model: str
    predictor: str | None
    ratings: int
    users: int
    items: int
    clusters: int
    liked_from: float | None
    alpha: float | None
    beta: float | None
    gamma: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    seconds: float

    def __str__(self) -> str:
        lines = [
            f"Fitted {self.model!r} ({self.predictor or 'ranking only'}) in {self.seconds:.1f} s: "
            f"{self.ratings:,} ratings, {self.users:,} users, {self.items:,} items, "
            f"{self.clusters} clusters."
        ]
        if self.predictor is not None:
            incentive = f", or {self.beta:g} with a cluster average of {self.gamma:g}"
            rule = f"{self.alpha:g}{incentive if self.alpha != self.beta else ''}"
            lines.append(
                f"Liked means {self.liked_from:g} or more. The gate passes a prediction of {rule}."
            )
        if self.precision is not None:
            lines.append(
                f"On the ratings held out for tuning: precision {self.precision:.3f}, "
                f"recall {self.recall:.3f}, F1 {self.f1:.3f}."
            )
        return "\n".join(lines)

    __repr__ = __str__


def fit(
    db: Database,
    model: str = "default",
    predictor: str = FitOptions.predictor,
    clustering: str = FitOptions.clustering,
    clusters: int | str = FitOptions.clusters,
    liked_from: float | None = None,
    min_precision: float | None = None,
    seed: int = FitOptions.seed,
    *,
    threads: int | None = None,
    memory_limit: str | None = None,
    scheduler: Any = None,
    shared_folder: str | None = None,
    **options: Any,
) -> FitReport:
    """Fit a model on the loaded ratings and store it, in place of any other of that name.

    It is one transaction: if it fails, the previous model goes on serving. `options` are the rest
    of `FitOptions` and the predictor's own, such as `factors`. `scheduler` is the address of a
    Dask scheduler, or a client; its workers must see `shared_folder`.
    """
    started = perf_counter()
    check_name(model)
    options |= {"predictor": predictor, "clustering": clustering, "clusters": clusters}
    options |= {"liked_from": liked_from, "min_precision": min_precision, "seed": seed}
    settings, resources = Settings.parse(options), Resources(threads, memory_limit)
    with (
        connected(scheduler, shared_folder) as workers,
        database.writing(db) as con,
        limited(con, resources),
        read_once(),
    ):
        schema.install(con)
        check_memory(con, resources, footprint(con, settings, holds_ratings=workers is None))
        describe_columns(con)
        fit_model(con, model, settings, workers=workers)
        summary = record(con, script("queries/api/fit_summary"), {"model": model})
    return FitReport(**summary, seconds=perf_counter() - started)
