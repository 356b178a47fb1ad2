"""The experiments of "Coupled Matrix Factorization within Non-IID Context"."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from recsql.errors import OptionError
from recsql.papers.cmf.design import DATASETS, FACTORS, Plan
from recsql.papers.cmf.experiment import measure
from recsql.papers.cmf.page import write
from recsql.papers.pages import Folder, find_dataset, prepared
from recsql.runtime.progress import log
from recsql.stages.predictors import cmf


def reproduce(
    data: Folder,
    out: Folder,
    datasets: Sequence[str] = tuple(DATASETS),
    factors: Sequence[int] = FACTORS,
    **options: int,
) -> Path:
    """Write cmf.md, its figure, and every fold's errors as cmf.csv. `options` are `Plan`'s.

    The files are brought up to date after each data set, so a run that is stopped leaves its part.
    """
    plan = Plan(**options)
    sizes = sorted({cmf.Options(factors=size).factors for size in factors}, reverse=True)
    if not datasets or set(datasets) - set(DATASETS):
        raise OptionError(f"datasets must be among {', '.join(DATASETS)}")
    if not sizes:
        raise OptionError("factors must list at least one number")
    chosen = {name: DATASETS[name] for name in datasets}
    folders = {name: find_dataset(data, *dataset.files) for name, dataset in chosen.items()}
    target, results = prepared(out), []
    for name, dataset in chosen.items():
        log.info("Measuring %s.", dataset.title)
        rows = measure(folders[name], dataset, sizes if dataset.source else sizes[:1], plan)
        results.append(rows.select(pl.lit(name).alias("dataset"), pl.all()))
        pl.concat(results).write_csv(target / "cmf.csv")
        page = write(pl.concat(results), plan, target)
    return page
