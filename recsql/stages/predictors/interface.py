"""What a fit needs to know of a predictor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from recsql.runtime.options import Options
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.sizes import Sizes
from recsql.stages.training import Training
from recsql.store.resources import Footprint

DUCKDB_PER_FACTOR = 20  # in the join that predicts from two factor tables


class Predictor(NamedTuple):
    """A fit calls `train` with ratings held out, then with all ratings and the first result.

    On data too small to hold any out, there is one call, with neither.
    """

    options: type[Options]
    train: Callable[[Training, Any, Fitted | None], Fitted]
    memory: Callable[[Sizes, Any], Footprint]  # to train, and to predict in SQL
    search_space: Mapping[str, Sequence[Any]]  # the values that a search tries by default
