"""Totals per item and cluster, and each user's likeliest cluster given them."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs


@njit(cache=True, nogil=True)
def cluster_totals(
    indptr: Longs, users: Ints, residuals: Floats, labels: Ints, k: int
) -> tuple[Floats, Floats]:
    """For each item and cluster, the number of raters and the sum of their residuals."""
    raters = np.zeros((len(indptr) - 1, k), np.float32)
    totals = np.zeros((len(indptr) - 1, k), np.float32)
    for item in range(len(raters)):
        for entry in range(indptr[item], indptr[item + 1]):
            cluster = labels[users[entry]]
            raters[item, cluster] += 1
            totals[item, cluster] += residuals[entry]
    return raters, totals


@njit(cache=True, nogil=True, error_model="numpy")
def likeliest_clusters(
    rows: tuple[Longs, Ints, Floats],
    labels: Ints,
    means: Floats,
    own_share: Floats,
    pick: Floats,
    own_pick: Floats,
    log_sizes: Floats,
    noise: float,
) -> Ints:
    """argmax over clusters of log size + Σ (pick − (residual − mean)² / (2·noise)).

    A user's own cluster is judged without that user: `own_pick` replaces `pick`, and the mean
    loses the user's residual, which makes up `own_share` of it.
    """
    indptr, items, residuals = rows
    best = labels.copy()
    scores = np.empty(len(log_sizes))
    precision = 0.5 / noise
    for user in range(len(labels)):
        own = labels[user]
        if own < 0:
            continue
        for cluster in range(len(scores)):
            scores[cluster] = log_sizes[cluster]
        own_score = scores[own]
        for entry in range(indptr[user], indptr[user + 1]):
            item, residual = np.uint32(items[entry]), residuals[entry]
            for cluster in range(len(scores)):
                error = residual - means[item, cluster]
                scores[cluster] += pick[item, cluster] - precision * error * error
            error = (residual - means[item, own]) / (1 - own_share[item, own])
            own_score += own_pick[item, own] - precision * error * error
        scores[own] = own_score
        for cluster in range(len(scores)):
            if scores[cluster] > scores[best[user]]:
                best[user] = cluster
    return best
