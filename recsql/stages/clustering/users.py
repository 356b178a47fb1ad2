"""From ratings to each user's cluster."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.errors import OptionError
from recsql.kernels.arrays import Doubles, Floats, Ints, Longs
from recsql.sparse.rows import drawn_rows
from recsql.stages.clustering import partition
from recsql.stages.clustering.distances import cluster_distances
from recsql.stages.clustering.embedding import (
    DIMENSIONS,
    Space,
    pearson_embedding,
    taste_spaces,
    taste_views,
)
from recsql.stages.clustering.options import METHODS
from recsql.stages.clustering.refine import pick_weight, refined
from recsql.stages.predictors import bias
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training

Count = int | str  # a number of clusters, or "auto"

MOST_AUTOMATIC = 24
RANDOM_CLUSTERS = 10
FITTED_USERS = 5000
FEW_USERS = 100
# The gate averages ratings, so how users rate counts for more than what they pick.
PICK_SCALE = 0.4
SAMPLE_RATINGS = 3_000_000
SAMPLE_PURCHASES = 300_000  # their clusters only describe, and feed no gate
# From this many ratings on, the few that a second round adds would not move the embedding.
SETTLED_RATINGS = 200_000


class Clusters(NamedTuple):
    labels: Ints  # per user, numbered by falling size; -1 for a user with no ratings
    membership: Floats  # of the user's own cluster: 1, except under fuzzy c-means
    position: Floats  # users × 2, for a map; zeros under the methods that embed nothing
    distances: Floats  # k × k mean of 1 − Pearson
    spaces: tuple[Space, Space] | None = None  # for the next round


def cluster_users(
    data: Training,
    method: str = "spectral",
    clusters: Count = "auto",
    form: str = "strong",
    previous: Clusters | None = None,
) -> Clusters:
    """At most `clusters` clusters: fewer when there are fewer users who can be told apart."""
    if method not in METHODS:
        raise OptionError(f"clustering must be one of {', '.join(METHODS)}, not {method!r}")
    users = drawn_rows(data.by_user.counts, data.seed)
    spaces = previous.spaces if previous and data.n_ratings >= SETTLED_RATINGS else None
    if method in ("spectral", "fcm") and len(users) > 1:
        with threadpool_limits(1):  # the dense steps are too small to repay waking BLAS threads
            labels, membership, position, spaces = _by_taste(
                data, users, method, clusters, form, spaces
            )
    else:
        k = 1 if method == "none" else RANDOM_CLUSTERS if isinstance(clusters, str) else clusters
        labels = np.full(data.n_users, -1, np.int32)
        labels[users] = np.arange(len(users)) % k
        membership = np.ones(data.n_users, np.float32)
        position = np.zeros((data.n_users, 2), np.float32)
    labels[users] = _by_size(labels[users])
    if data.scale is None:  # purchases have no correlation to go by
        distances = np.ones((labels.max(initial=0) + 1,) * 2, np.float32)
    else:
        distances = cluster_distances(data.by_user, labels, data.seed, form)
    return Clusters(labels, membership, position, distances, spaces)


def _by_taste(
    data: Training,
    users: Longs,
    method: str,
    clusters: Count,
    form: str,
    spaces: tuple[Space, Space] | None,
) -> tuple[Ints, Floats, Floats, tuple[Space, Space] | None]:
    strong = form == "strong" or data.scale is None  # purchases have no Pearson correlation
    if strong:
        biases = bias.train(data, bias.Options()) if data.scale else _all_ones(data)
        residuals = bias.residuals(data, biases, "user")
        sampled = SAMPLE_RATINGS if data.scale else SAMPLE_PURCHASES
        spaces = spaces or taste_spaces(residuals, sampled, data.seed)
        picks, ratings = taste_views(spaces, residuals)
        points = np.hstack([PICK_SCALE * picks.points[users], ratings.points[users]])
        signals = picks.signals + ratings.signals
    else:
        signals = DIMENSIONS if isinstance(clusters, str) else min(max(2, clusters), DIMENSIONS)
        points = pearson_embedding(data.by_user, signals, data.seed)[users]
    choices = _choices(clusters, signals)
    fitted = points[_busier(data.by_user.counts[users], choices[-1])]
    centres = partition.kmeans_centres(fitted, choices)

    labels = np.full(data.n_users, -1, np.int32)
    membership = np.ones(data.n_users, np.float32)
    position = np.zeros((data.n_users, 2), np.float32)
    if method == "fcm":
        centres, fuzzifier = partition.fuzzy_centres(fitted, centres)
        membership[users] = partition.winning_membership(points, centres, fuzzifier)
    labels[users] = _by_size(partition.nearest(points, centres))
    if strong and method == "spectral":
        weight = pick_weight(picks, labels, residuals.counts) if ratings.signals else 1.0
        labels = refined(residuals, bias.residuals(data, biases, "item"), labels, weight)
    position[users] = _on_plane(points, fitted)
    return labels, membership, position, spaces


def _all_ones(data: Training) -> Fitted:
    return Fitted(1.0, np.zeros(data.n_users, np.float32), np.zeros(data.n_items, np.float32))


def _choices(clusters: Count, signals: int) -> range:
    if not isinstance(clusters, str):
        return range(clusters, clusters + 1)
    # Groups that differ along d dimensions usually number d + 1, but may lie in a line or a grid.
    return range(2, min(2 * signals + 2, MOST_AUTOMATIC) + 1) if signals else range(1, 2)


def _busier(counts: Longs, k: int) -> Longs:
    """The users that centres are fitted on: those whose place is least in doubt."""
    least = np.median(counts) if len(counts) > max(FEW_USERS, 4 * k) else 0
    return np.flatnonzero(counts >= least)[: max(FITTED_USERS, 2 * k)]


def _by_size(labels: Ints) -> Longs:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _on_plane(points: Doubles, fitted: Doubles) -> Doubles:
    """The points along the two directions in which they differ most."""
    centre = fitted.mean(axis=0)
    _, axes = np.linalg.eigh((fitted - centre).T @ (fitted - centre))
    return (points - centre) @ axes[:, [-1, -2]]
