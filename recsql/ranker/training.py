"""Training the ranker."""

import numpy as np
from scipy import sparse

from recsql.arrays import Neighbours
from recsql.ranker.fitted import Ranker
from recsql.training import Training


def train(data: Training, previous: Ranker | None) -> Ranker:
    """Links from how often two items share a user."""
    shape = data.n_items
    parts = [
        sparse.csr_array((s.values, s.columns, s.indptr), (s.n_rows, shape))
        for s in data.by_user.shards()
    ]
    picks = sparse.vstack(parts, format="csr")
    liked = picks.data >= (data.scale.liked_from if data.scale else 0)
    likes = np.bincount(picks.indices, liked, shape)
    picks.data[:] = 1
    together = (picks.T @ (picks / np.maximum(data.by_user.counts, 1)[:, None])).tocsr()
    counts = data.by_item.counts + 5.0
    index = np.full((shape, 100), -1, np.int32)
    weight = np.zeros((shape, 100), np.float32)
    for item in range(shape):
        row = slice(together.indptr[item], together.indptr[item + 1])
        others = together.indices[row]
        strength = together.data[row] / np.sqrt(counts[item] * counts[others]) * (others != item)
        best = np.argsort(-strength, kind="stable")[: min(100, np.count_nonzero(strength))]
        index[item, : len(best)], weight[item, : len(best)] = others[best], strength[best]
    used = index >= 0
    popularity = (0.01 * (likes + 0.5) / (data.n_users + 1)).astype(np.float32)
    indptr = np.concatenate([[0], np.cumsum(used.sum(axis=1))])
    similar = Neighbours(index[:, :20].copy(), weight[:, :20].copy())
    return Ranker(indptr, index[used], weight[used], weight[used], popularity, similar, {})
