"""How much memory a fit takes at its peak, from each stage's own estimate."""

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.lists import PAIRS_PER_QUERY
from recsql.fitting.settings import FitOptions, Settings
from recsql.runtime.sqlfiles import script
from recsql.stages import clustering
from recsql.stages.candidates.overlaps import most_pairs, most_rated
from recsql.stages.predictors.registry import PREDICTORS
from recsql.stages.sizes import Sizes
from recsql.store.database import record
from recsql.store.resources import LEAST_FOR_DUCKDB, Footprint

PER_RATING = 90
PER_ROW = 1200  # a user or an item
DUCKDB_PER_RATING = 8

PER_HEAD_PAIR = 26
PER_SIMILAR_PAIR = 30
PER_CANDIDATE = 30


def footprint(con: Connection, settings: Settings, *, holds_ratings: bool = True) -> Footprint:
    """What stays for the whole fit, plus the most that any one stage adds to it.

    On a cluster, the workers hold the ratings, and this process all the rest.
    """
    found, options = record(con, script("queries/fitting/sizes")), settings.fit
    if found["item_counts"] is None:
        return Footprint(0, LEAST_FOR_DUCKDB)
    pairs = found["raters"] * min(max(options.candidates, options.stored), found["items"])
    counts = np.array(found["item_counts"])
    sizes = Sizes(
        counts, found["raters"], found["users"], found["items"], min(pairs, PAIRS_PER_QUERY)
    )
    arrays, joins = zip(
        PREDICTORS[options.predictor].memory(sizes, settings.predictor),
        clustering.memory(sizes, options),
        _candidates_memory(sizes, options),
        strict=True,
    )
    return Footprint(
        PER_RATING * sizes.ratings * holds_ratings + PER_ROW * sizes.rows + max(arrays),
        LEAST_FOR_DUCKDB + DUCKDB_PER_RATING * sizes.ratings + max(joins),
    )


def _candidates_memory(sizes: Sizes, options: FitOptions) -> Footprint:
    candidates = sizes.raters * min(max(options.candidates, options.stored), sizes.items)
    links = PER_SIMILAR_PAIR * int(most_pairs(sizes.item_counts).sum())
    head = PER_HEAD_PAIR * len(most_rated(sizes.item_counts)) ** 2
    return Footprint(links + max(head, PER_CANDIDATE * candidates), 0)
