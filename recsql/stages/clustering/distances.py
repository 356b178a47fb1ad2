"""The mean Pearson distance, 1 − pcc, within and between clusters."""

import numpy as np

from recsql.kernels.arrays import Floats, Ints
from recsql.sparse.correlations import sql_between
from recsql.sparse.matrix import Matrix
from recsql.sparse.neighbours import pearson_between
from recsql.sparse.rows import drawn_rows, gather

SAMPLE_USERS = 600


def cluster_distances(by_user: Matrix, labels: Ints, seed: int, form: str) -> Floats:
    """A k × k table, from an equal draw of each cluster. With no correlation to go by, it is 1."""
    k = int(labels.max(initial=0)) + 1
    drawn = drawn_rows(by_user.counts, seed)
    each = max(2, SAMPLE_USERS // k)
    users = np.sort(np.concatenate([drawn[labels[drawn] == label][:each] for label in range(k)]))
    sample = gather(by_user, users)
    between = sql_between if form == "paper" else pearson_between
    pairs = between(sample, sample, by_user.n_columns)
    pairs = pairs.keep(pairs.rows() < pairs.columns)
    cells = labels[users][pairs.rows()] * k + labels[users][pairs.columns]
    totals = np.bincount(cells, pairs.values, k * k).reshape(k, k)
    counts = np.bincount(cells, minlength=k * k).reshape(k, k)
    return (1 - (totals + totals.T) / np.maximum(counts + counts.T, 1)).astype(np.float32)
