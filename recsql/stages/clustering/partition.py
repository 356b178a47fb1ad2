"""Cutting an embedding into clusters: k-means, its number of clusters, and fuzzy c-means."""

import warnings

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.cluster.vq import kmeans2, vq
from scipy.spatial.distance import cdist, pdist, squareform

from recsql.kernels.arrays import Doubles, Floats, Ints
from recsql.runtime.threads import row_ranges

TREE_POINTS = 1000
KMEANS_ROUNDS = 15
FUZZIFIERS = (2.0, 1.5, 1.25, 1.125, 1.0625)
FUZZY_ROUNDS = 100
FUZZY_TOLERANCE = 1e-4
# Fuzzy centres have collapsed when two are this much closer than k-means left any two.
COLLAPSED = 0.5


def kmeans_centres(points: Doubles, choices: range) -> Doubles:
    """k-means centres, for the number among `choices` with the best silhouette.

    Ward's tree over the first points gives the start, so no restarts are needed. There are fewer
    centres than asked when there are fewer distinct points.
    """
    first = points[: max(TREE_POINTS, 2 * choices[-1])]
    if len(first) < 2 or choices[-1] < 2:
        return points.mean(axis=0, keepdims=True)
    distances = pdist(first)
    tree = ward(distances)
    cuts = [fcluster(tree, k, "maxclust") - 1 for k in choices]
    if len(cuts) > 1:
        square = squareform(distances)
        cuts = [vq(first, _settled(first, _means(first, cut)))[0] for cut in cuts]
        cuts = [max(cuts, key=lambda cut: _silhouette(square, cut))]
    return _settled(points, _means(first, cuts[0]))


def nearest(points: Doubles, centres: Doubles) -> Ints:
    return np.concatenate([vq(part, centres)[0] for part in _parts(points)])


def fuzzy_centres(points: Doubles, start: Doubles) -> tuple[Doubles, float]:
    """Fuzzy c-means centres, and the largest fuzzifier m that keeps them apart.

    membership ∝ distance^(−2 / (m − 1));  centre = Σ membership^m · point / Σ membership^m
    """
    if len(start) < 2:
        return start, FUZZIFIERS[0]
    for fuzzifier in FUZZIFIERS:
        centres, shares = start, _memberships(points, start, fuzzifier)
        for _ in range(FUZZY_ROUNDS):
            weights = shares**fuzzifier
            centres = weights.T @ points / weights.sum(axis=0)[:, None]
            before, shares = shares, _memberships(points, centres, fuzzifier)
            collapsed = pdist(centres).min() < COLLAPSED * pdist(start).min()
            if collapsed or np.abs(shares - before).max() < FUZZY_TOLERANCE:
                break
        if not collapsed:
            return centres, fuzzifier
    return start, FUZZIFIERS[-1]


def winning_membership(points: Doubles, centres: Doubles, fuzzifier: float) -> Floats:
    shares = [_memberships(part, centres, fuzzifier).max(axis=1) for part in _parts(points)]
    return np.concatenate(shares).astype(np.float32)


def _parts(points: Doubles) -> list[Doubles]:
    return [points[start:stop] for start, stop in row_ranges(len(points), 10_000)]


def _memberships(points: Doubles, centres: Doubles, fuzzifier: float) -> Doubles:
    squares = cdist(points, centres, "sqeuclidean") + 1e-12
    shares = (squares.min(axis=1, keepdims=True) / squares) ** (1 / (fuzzifier - 1))
    return shares / shares.sum(axis=1, keepdims=True)


def _means(points: Doubles, labels: Ints) -> Doubles:
    return np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])


def _settled(points: Doubles, start: Doubles) -> Doubles:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of an emptied cluster
        centres, labels = kmeans2(points, start, KMEANS_ROUNDS, minit="matrix")
    return centres[np.unique(labels)]


def _silhouette(distances: Doubles, labels: Ints) -> float:
    """The mean of (b − a) / max(a, b): a to a point's own cluster, b to the nearest other."""
    members = labels[:, None] == np.unique(labels)
    if members.shape[1] < 2:
        return 0.0
    sizes, totals = members.sum(axis=0), distances @ members
    company = members @ sizes - 1
    own = totals[members] / np.maximum(company, 1)
    other = np.where(members, np.inf, totals / sizes).min(axis=1)
    return float(np.mean((company > 0) * (other - own) / np.maximum(own, other)))
