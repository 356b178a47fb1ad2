"""How much memory a fit takes at its peak. The constants follow measured fits."""

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.lists import PAIRS_PER_QUERY
from recsql.fitting.settings import Settings
from recsql.runtime.sqlfiles import script
from recsql.stages.candidates.overlaps import most_pairs, most_rated
from recsql.stages.predictors import knn
from recsql.store.database import record
from recsql.store.resources import LEAST_FOR_DUCKDB, Footprint

PER_RATING = 90
PER_ROW = 1200  # a user or an item
PER_FACTOR = {"bayes_cmf": 50, "cmf": 12}
USUAL_FACTORS = 32
PER_NEIGHBOUR = 40
PER_HEAD_PAIR = 26
PER_SIMILAR_PAIR = 30
PER_CANDIDATE = 30
PER_MEMBERSHIP = 16

DUCKDB_PER_RATING = 8
DUCKDB_PER_FACTOR = 20
DUCKDB_PER_VOTED_PAIR = 300
DUCKDB_PER_VOTING_RATING = 60  # user neighbours look their ratings up in one hash table


def footprint(con: Connection, settings: Settings, *, holds_ratings: bool = True) -> Footprint:
    """The arrays are what stays for the whole fit, plus the most that any one stage adds to it.

    On a cluster, the workers hold the ratings, and this process all the rest.
    """
    sizes = record(con, script("queries/fitting/sizes"))
    if sizes["item_counts"] is None:
        return Footprint(0, LEAST_FOR_DUCKDB)
    counts, users, items = np.array(sizes["item_counts"]), sizes["users"], sizes["items"]
    options = settings.fit
    candidates = sizes["raters"] * min(max(options.candidates, options.stored), items)
    clusters = options.clusters if isinstance(options.clusters, int) else 0
    links = PER_SIMILAR_PAIR * int(most_pairs(counts).sum())
    stages = (
        _predictor_bytes(settings, users, items),
        PER_MEMBERSHIP * users * min(clusters, users),
        links + PER_HEAD_PAIR * len(most_rated(counts)) ** 2,
        links + PER_CANDIDATE * candidates,
    )
    ratings = int(counts.sum())
    arrays = PER_RATING * ratings * holds_ratings + PER_ROW * (users + items) + max(stages)
    joins = DUCKDB_PER_RATING * ratings + _join_bytes(settings, users + items, ratings, candidates)
    return Footprint(arrays, LEAST_FOR_DUCKDB + joins)


def _factors(settings: Settings) -> int:
    return settings.as_dict()["factors"] or USUAL_FACTORS


def _join_bytes(settings: Settings, rows: int, ratings: int, candidates: int) -> int:
    """What DuckDB holds in memory to predict one batch of pairs."""
    predictor = settings.fit.predictor
    if predictor in PER_FACTOR:
        return DUCKDB_PER_FACTOR * rows * _factors(settings)
    if predictor == "bias":
        return 0
    voting = ratings if predictor == "user_knn" else 0
    pairs = min(candidates, PAIRS_PER_QUERY)
    return DUCKDB_PER_VOTED_PAIR * pairs + DUCKDB_PER_VOTING_RATING * voting


def _predictor_bytes(settings: Settings, users: int, items: int) -> int:
    predictor, options = settings.fit.predictor, settings.as_dict()
    if predictor in PER_FACTOR:
        factors, coupled = _factors(settings), options.get("neighbours", 0)
        return (users + items) * (PER_FACTOR[predictor] * factors + PER_NEIGHBOUR * coupled)
    if predictor == "bias":
        return 0
    rows = users if predictor == "user_knn" else items
    usual = max(knn.NEIGHBOURS, knn.PAPER_PAIRS // rows if options["form"] == "paper" else 0)
    return PER_NEIGHBOUR * rows * min(options["neighbours"] or usual, rows)
