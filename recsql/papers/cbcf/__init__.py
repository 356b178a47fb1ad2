"""The experiments of "Clustering-Based Collaborative Filtering Using an Incentivized/Penalized
User Model"."""

from pathlib import Path

from recsql.papers.cbcf.experiment import Plan, measure
from recsql.papers.cbcf.page import write
from recsql.papers.pages import Folder, find_dataset, prepared


def reproduce(data: Folder, out: Folder, **options: int) -> Path:
    """Write cbcf.md, its figures, and every fold's measures as cbcf.csv. `options` are `Plan`'s."""
    plan = Plan(**options)
    folder = find_dataset(data, "ml-100k", "u.data")
    target = prepared(out)
    results = measure(folder / "u.data", plan)
    results.cells.write_csv(target / "cbcf.csv")
    return write(results, plan, target)
