"""Bayesian coupled matrix factorization, the default predictor: see docs/methods/bayes-cmf.md."""

from recsql.stages.predictors.bayes_cmf.training import Options, train
from recsql.stages.predictors.interface import DUCKDB_PER_FACTOR, Predictor
from recsql.stages.sizes import Sizes
from recsql.store.resources import Footprint

__all__ = ["PREDICTOR", "Options", "train"]

PER_FACTOR = 50
USUAL_FACTORS = 32


def memory(sizes: Sizes, options: Options) -> Footprint:
    numbers = sizes.rows * (options.factors or USUAL_FACTORS)
    return Footprint(PER_FACTOR * numbers, DUCKDB_PER_FACTOR * numbers)


PREDICTOR = Predictor(Options, train, memory, search_space={"factors": [7, 15, 31, 63]})
