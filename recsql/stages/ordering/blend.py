"""The last layer of the order, which adds what the papers' models say of a rated log's candidates.

score = relevance · chance of liking ^ power · exp(weight · (cluster's average − prediction))
"""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Doubles, Flags
from recsql.stages.ordering.calibration import Chance
from recsql.stages.ordering.network import Examples, train
from recsql.stages.ordering.teaching import Tried

USUAL_POWER = 0.5
PAGE = 10
# The gate keeps to each page if going past it clearly loses this share of the first page's hits.
LEAST_LOSS, STANDARD_ERRORS = 0.01, 1.5


class Blend(NamedTuple):
    chance_power: float = USUAL_POWER
    cluster_weight: float = 0.0
    page: int | None = None


def learn_blend(
    tried: Tried,
    estimates: tuple[Doubles, Doubles, Flags],
    chance: Chance,
    may_page: bool,
    seed: int,
) -> Blend:
    """`estimates` has each tried pair's predicted rating, cluster average and verdict."""
    predicted, average, passes = estimates
    features = np.stack(
        [
            np.log(tried.relevance),
            -np.logaddexp(0, -chance.intercept - chance.slope * predicted),
            (average - predicted) * chance.slope,
        ],
        axis=1,
    ).astype(np.float32)
    lists = np.cumsum(np.diff(tried.users, prepend=-1) != 0) - 1
    n_hits = np.bincount(lists, tried.hits)
    rows, sizes = np.flatnonzero(n_hits[lists]), np.bincount(lists)[n_hits > 0]
    wanted = (tried.hits[rows] / n_hits[lists[rows]]).astype(np.float32)
    free = np.full(len(sizes), np.nan, np.float32)
    examples = Examples(sizes, free, features[rows], wanted, np.zeros_like(wanted))
    with threadpool_limits(1):
        own, power, weight = train(examples, np.array([1, USUAL_POWER, 0]), seed, units=0).linear
    own = max(own, 0.25)
    power, weight = max(power / own, 0.0), weight / own

    def first_page_hits(*keys: Doubles | Flags) -> Doubles:
        order = np.lexsort((*keys, lists))
        on_page = np.arange(len(lists)) - np.searchsorted(lists, lists) < PAGE
        return np.bincount(lists, tried.hits[order] & on_page)

    worst_first = -(features @ np.array([1, power, weight]))
    paged = first_page_hits(worst_first)
    lost = paged - first_page_hits(worst_first, ~passes)
    is_clear = lost.sum() > np.maximum(
        LEAST_LOSS * paged.sum(), STANDARD_ERRORS * np.sqrt(lost @ lost)
    )
    return Blend(
        float(power), float(weight * chance.slope), PAGE if may_page and is_clear else None
    )
