"""From ratings to each user's cluster."""

from typing import Literal, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.arrays import Doubles, Floats, Ints, Longs
from recsql.clustering import partition
from recsql.clustering.distances import cluster_distances
from recsql.clustering.embedding import DIMENSIONS, Embedding, pearson_embedding, taste_embedding
from recsql.clustering.sample import drawn_users
from recsql.errors import OptionError
from recsql.training import Training

METHODS = ("spectral", "fcm", "random", "none")
MOST_AUTOMATIC = 24
RANDOM_CLUSTERS = 10
FITTED_USERS = 5000


class Clusters(NamedTuple):
    labels: Ints  # per user, numbered by falling size; -1 for a user with no ratings
    membership: Floats  # of the user's own cluster: 1, except under fuzzy c-means
    position: Floats  # users × 2, for a map
    distances: Floats  # k × k mean of 1 − Pearson


def cluster_users(
    con: Connection,
    data: Training,
    method: str = "spectral",
    clusters: int | Literal["auto"] = "auto",
    form: str = "strong",
) -> Clusters:
    """At most `clusters` clusters: fewer when there are fewer users who can be told apart."""
    if method not in METHODS:
        raise OptionError(f"clustering must be one of {', '.join(METHODS)}, not {method!r}")
    users = drawn_users(data.by_user.counts, data.seed)
    labels = np.full(data.n_users, -1, np.int32)
    membership = np.ones(data.n_users, np.float32)
    position = np.zeros((data.n_users, 2), np.float32)
    if method == "none" or len(users) < 2:
        labels[users] = 0
    elif method == "random":
        labels[users] = np.arange(len(users)) % (
            RANDOM_CLUSTERS if clusters == "auto" else clusters
        )
    else:
        embedding = _embedding(con, data, clusters, form)
        points = embedding.points[users]
        fitted = points[_telling(data.by_user.counts[users], data.seed)]
        centres = partition.kmeans_centres(fitted, _choices(clusters, embedding.signals))
        if method == "fcm":
            centres, fuzzifier = partition.fuzzy_centres(fitted, centres)
            membership[users] = partition.winning_membership(points, centres, fuzzifier)
        labels[users] = _by_size(partition.nearest(points, centres))
        position[users] = _on_plane(points, fitted)
    return Clusters(
        labels, membership, position, cluster_distances(data.by_user, labels, data.seed)
    )


def _embedding(
    con: Connection, data: Training, clusters: int | Literal["auto"], form: str
) -> Embedding:
    if form == "strong" or data.scale is None:  # purchases have no Pearson correlation
        return taste_embedding(con, data)
    return pearson_embedding(con, data, DIMENSIONS if clusters == "auto" else max(2, clusters))


def _choices(clusters: int | Literal["auto"], signals: int) -> range:
    if clusters != "auto":
        return range(clusters, clusters + 1)
    # Groups that differ along d dimensions usually number d + 1, but may lie in a line or a grid.
    return range(2, min(2 * signals + 2, MOST_AUTOMATIC) + 1) if signals else range(1, 2)


def _telling(counts: Longs, seed: int) -> Longs:
    """The users that centres are fitted on, in a random order that favours those with more ratings."""
    waits = np.random.default_rng(seed).exponential(size=len(counts)) / counts
    return np.argsort(waits)[:FITTED_USERS]


def _by_size(labels: Ints) -> Longs:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _on_plane(points: Doubles, fitted: Doubles) -> Doubles:
    """The points along the two directions in which they differ most."""
    centre = fitted.mean(axis=0)
    _, axes = np.linalg.eigh((fitted - centre).T @ (fitted - centre))
    return (points - centre) @ axes[:, [-1, -2]]
