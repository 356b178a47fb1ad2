"""Running a fit's shards, and an evaluation's folds, on a Dask cluster."""

from recsql.sparse.scaleout.workers import Scheduling, Workers, connected

__all__ = ["Scheduling", "Workers", "connected"]
