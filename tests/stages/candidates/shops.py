"""Small seeded ratings, as users × items tables with 0 for "not rated"."""

import numpy as np

from recsql.kernels.events import LIKED, RATED
from recsql.stages.candidates import overlaps
from tests.planted import training_of


def overlaps_of(table):
    """Of the table's picks, liked from 4."""
    users, items = table.nonzero()
    values = np.where(table[users, items] >= 4, LIKED, RATED)
    data = training_of(np.column_stack([users, items, values]), None, table.shape)
    return overlaps.count(data.by_user, seed=0)


def planted(n_users, n_items, groups=5, own=0.2, other=0.01, seed=0):
    """Users mostly pick, and like, the items whose number leaves the same remainder as theirs."""
    random = np.random.default_rng(seed)
    same = np.arange(n_users)[:, None] % groups == np.arange(n_items) % groups
    fame = 2 / (1 + 4 * np.arange(n_items) / n_items)
    picked = random.random(same.shape) < fame * np.where(same, own, other)
    return picked * (random.integers(1, 4, same.shape) + 2 * same)
