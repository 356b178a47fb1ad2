"""Moving each user to the cluster whose other members best explain what they picked and rated.

An embedding blurs users with few ratings; their likelihood under each cluster does not. A
cluster's mean residual for an item, and its lift in picking the item, are both shrunk by as much
as the spread between clusters warrants, so whichever tells the clusters apart decides.
"""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Floats, Ints, Longs, Shard, joined
from recsql.kernels.membership import cluster_totals, likeliest_clusters
from recsql.sparse.matrix import Matrix
from recsql.stages.clustering.embedding import View

ROUNDS = 6
SETTLED = 0.005
# A round that would leave a cluster less than this share of its first size is not taken.
SMALLEST_SHARE = 0.25
# The tables are items × clusters, so many clusters stay as k-means left them.
MOST_CLUSTERS = 50


class _Tastes(NamedTuple):
    """The arguments of `likeliest_clusters`."""

    means: Floats
    own_share: Floats
    pick: Floats
    own_pick: Floats
    log_sizes: Floats
    noise: float


def pick_weight(picks: View, labels: Ints, counts: Longs) -> float:
    """How far picks count as evidence: fully if the clusters explain them, little if they do not.

    Users who pick by interests that cut across the clusters repeat the same evidence many times.
    """
    rated = labels >= 0
    labels, counts, repeats = labels[rated], counts[rated], 1.0
    for points, excess in zip(picks.points[rated].T, picks.excess, strict=True):
        if excess > 1:
            centres = np.bincount(labels, counts * points) / np.bincount(labels, counts)
            left = counts @ (points - centres[labels]) ** 2 / (counts @ points**2)
            repeats += max(0.0, excess * left - 1)
    return float(1 / repeats)


def refined(by_user: Matrix, by_item: Matrix, labels: Ints, picking: float) -> Ints:
    """Better labels, from the residuals by user and by item. No cluster is lost."""
    first_sizes = sizes = np.bincount(labels[labels >= 0])
    k = len(sizes)
    if not 1 < k <= MOST_CLUSTERS:
        return labels
    variance = sum(by_user.map(_squares)) / by_user.counts.sum() or 1.0
    for _ in range(ROUNDS):
        raters, totals = joined(by_item.map(_totals, labels, k))
        means, own_share, noise = _rating_tastes(raters, totals, variance)
        log_sizes = np.log(sizes, dtype=np.float32)
        pick, own_pick = _pick_tastes(raters)
        tastes = _Tastes(means, own_share, picking * pick, picking * own_pick, log_sizes, noise)
        moved = np.concatenate(by_user.map(_likeliest, labels, tastes))
        sizes = np.bincount(moved[moved >= 0], minlength=k)
        if np.any(sizes < SMALLEST_SHARE * first_sizes):
            break
        before, labels = labels, moved
        if np.count_nonzero(before != labels) < SETTLED * sizes.sum():
            break
    return labels


def _rating_tastes(raters: Floats, totals: Floats, variance: float) -> tuple[Floats, Floats, float]:
    """Shrunk mean residuals, one rater's share in each, and the variance left within clusters."""
    pairs = max(1.0, float(np.sum(raters * (raters - 1))))
    between = float(np.sum(totals**2) - variance * raters.sum()) / pairs
    between = float(np.clip(between, 1e-4 * variance, 0.9 * variance))
    noise = float(variance - between)
    own_share = 1 / (raters + noise / between)
    return totals * own_share, own_share, noise


def _pick_tastes(raters: Floats) -> tuple[Floats, Floats]:
    """The log of an item's shrunk lift in a cluster, with all its raters and with one less."""
    per_item, share = raters.sum(axis=1, keepdims=True), raters.sum(axis=0) / raters.sum()
    expected = per_item * share
    excess = np.sum((raters - expected) ** 2 - expected * (1 - share))
    prior = 1 / max(1e-3, float(excess / np.sum(expected**2)))
    others = np.maximum(per_item - 1, 0) * share + prior
    return np.log((raters + prior) / others), np.log((np.maximum(raters - 1, 0) + prior) / others)


def _squares(shard: Shard) -> float:
    return float(np.square(shard.values).sum())


def _totals(shard: Shard, labels: Ints, k: int) -> tuple[Floats, Floats]:
    return cluster_totals(*shard[1:], labels, k)


def _likeliest(shard: Shard, labels: Ints, tastes: _Tastes) -> Ints:
    return likeliest_clusters(shard[1:], labels[shard.first : shard.first + shard.n_rows], *tastes)
