"""Small generated ratings whose taste groups are known."""

import numpy as np

from recsql.kernels.arrays import Triples
from recsql.stages.training import Scale, Training, local_matrices

STARS = Scale(1, 5, 4)


def training_of(rows, scale=STARS, shape=None):
    """`Training` from (user, item, rating) rows."""
    users, items, values = np.array(rows, np.float64).reshape(-1, 3).T
    ratings = Triples(users.astype(np.int32), items.astype(np.int32), values.astype(np.float32))
    shape = shape or (int(users.max()) + 1, int(items.max()) + 1)
    return Training(*local_matrices(ratings, *shape), scale)


def planted_groups(sizes, n_items=200, each=30, rating=0.8, picking=0.0, seed=0):
    """Rows, and each user's group. Groups differ by `rating` in stars, and by `picking` in odds."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    shape = (len(sizes), n_items)
    appeal = (rng.normal(size=n_items) + picking * rng.normal(size=shape))[group]
    order = np.argsort(-appeal - rng.gumbel(size=appeal.shape)).argsort()
    users, items = np.nonzero(order < rng.integers(each // 2, 3 * each // 2, (len(group), 1)))
    opinion = 3.3 + rng.normal(0, 0.5, n_items) + rating * rng.normal(size=shape)
    generosity = rng.normal(0, 0.4, len(group))
    stars = opinion[group[users], items] + generosity[users] + rng.normal(0, 0.6, len(users))
    return np.column_stack([users, items, np.clip(stars.round(), 1, 5)]), group
