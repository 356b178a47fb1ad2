"""Small seeded ratings for the ranker's tests, as users × items tables with 0 for "not rated"."""

import numpy as np

from recsql.kernels.arrays import joined
from recsql.stages.candidates import shortlist
from tests.planted import STARS, training_of


def training(table, scale=STARS):
    table = np.asarray(table, np.float32)
    users, items = table.nonzero()
    values = table[users, items] if scale else np.ones(len(users))
    return training_of(np.column_stack([users, items, values]), scale, table.shape)


def planted(n_users, n_items, groups=5, own=0.2, other=0.01, seed=0):
    """Users mostly pick, and like, the items whose number leaves the same remainder as theirs."""
    random = np.random.default_rng(seed)
    same = np.arange(n_users)[:, None] % groups == np.arange(n_items) % groups
    fame = 2 / (1 + 4 * np.arange(n_items) / n_items)
    picked = random.random(same.shape) < fame * np.where(same, own, other)
    return picked * (random.integers(1, 4, same.shape) + 2 * same)


def link_tables(ranker):
    """The weights and the liked weights as items × items tables."""
    n_items = len(ranker.popularity)
    sources = np.repeat(np.arange(n_items), np.diff(ranker.indptr))
    tables = np.zeros((2, n_items, n_items))
    np.add.at(tables[0], (sources, ranker.linked), ranker.weight)
    np.add.at(tables[1], (sources, ranker.linked), ranker.liked_weight)
    return tables


def relevance(table, ranker):
    weight, liked_weight = link_tables(ranker)
    table = np.asarray(table)
    return ranker.popularity + np.maximum(0, (table > 0) @ weight + (table >= 4) @ liked_weight)


def lists(data, ranker, size):
    parts = data.by_user.map(shortlist, ranker, data.scale.liked_from if data.scale else 0, size)
    return joined(parts)
