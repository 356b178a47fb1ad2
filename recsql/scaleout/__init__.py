"""Running a fit's shards, and an evaluation's folds, on a Dask cluster."""

from recsql.scaleout.workers import Scheduling, Workers, connected

__all__ = ["Scheduling", "Workers", "connected"]
