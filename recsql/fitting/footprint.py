"""How much memory a fit takes at its peak, from each stage's own estimate."""

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.lists import PAIRS_PER_QUERY
from recsql.fitting.settings import Settings
from recsql.runtime.sqlfiles import script
from recsql.stages import clustering
from recsql.stages.candidates import memory as candidates
from recsql.stages.predictors.registry import PREDICTORS
from recsql.stages.sizes import Sizes
from recsql.store.database import record
from recsql.store.resources import LEAST_FOR_DUCKDB, Footprint

PER_RATING = 50
PER_ROW = 1200  # a user or an item
DUCKDB_PER_RATING = 8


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
        candidates.memory(sizes, max(options.candidates, options.stored)),
        strict=True,
    )
    return Footprint(
        PER_RATING * sizes.ratings * holds_ratings + PER_ROW * sizes.rows + max(arrays),
        LEAST_FOR_DUCKDB + DUCKDB_PER_RATING * sizes.ratings + max(joins),
    )
