"""What `similar_items` answers from: each item's closest items, and a vector to order the rest."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from recsql.attributes.content import unit_rows
from recsql.kernels.arrays import Flags, Floats, Shard, joined
from recsql.kernels.product import multiply
from recsql.kernels.sparse import group_rows
from recsql.sparse.lowrank import truncated_svd
from recsql.stages.candidates.overlaps import MOST_PAIRS, Pairs

DIMENSIONS = 24  # as in sql/tables/item_vectors.sql
GRAPH_LINKS = 30
DEGREE_DAMPING = 0.5
POWER_STEPS = 2


class Similar(NamedTuple):
    closest: Shard  # best first
    vectors: Floats


def find_similar(pairs: Pairs, likeness: Shard | None, is_new: Flags, seed: int) -> Similar:
    """An item's closest are those that the same people pick or, if it is new, those most alike."""
    n_items = len(is_new)
    picked = _picked(pairs, n_items)
    if likeness is None:
        return Similar(picked, tastes(pairs, n_items, seed))
    to_new = is_new[likeness.columns]
    graph = _graph([picked]) + _graph([likeness.keep(~to_new), likeness.keep(to_new)])
    of_new = likeness.keep(is_new[likeness.rows()])
    order = np.argsort(-of_new.values, kind="stable")
    entries = [pairs[:3], (of_new.rows()[order], of_new.columns[order], of_new.values[order])]
    rows, columns, values = joined(entries)
    closest = _first(Shard(0, *group_rows(rows, columns, values, n_items)), MOST_PAIRS)
    return Similar(closest, _vectors(graph, seed))


def tastes(pairs: Pairs, n_items: int, seed: int) -> Floats:
    """A vector for each item, from who picks it alone."""
    return _vectors(_graph([_picked(pairs, n_items)]), seed)


def _picked(pairs: Pairs, n_items: int) -> Shard:
    starts = np.searchsorted(pairs.sources, np.arange(n_items + 1, dtype=np.int32))
    return Shard(0, starts, pairs.targets, pairs.similarity)


def _first(links: Shard, k: int) -> Shard:
    places = np.arange(len(links.columns)) - np.repeat(links.indptr[:-1], np.diff(links.indptr))
    return links.keep(places < k)


def _graph(parts: list[Shard]) -> csr_array:
    """The best links of each row of each part, with weights that average 1 for an item."""
    n_items, best = parts[0].n_rows, [_first(links, GRAPH_LINKS) for links in parts]
    rows, columns, values = joined((links.rows(), links.columns, links.values) for links in best)
    linked = np.count_nonzero(np.bincount(rows))
    return csr_array((values * linked / (values.sum() or 1), (rows, columns)), (n_items, n_items))


def _vectors(graph: csr_array, seed: int) -> Floats:
    """A spectral embedding: items that many short paths join point the same way."""
    vectors = np.zeros((graph.shape[0], DIMENSIONS), np.float32)
    if graph.nnz == 0:
        return vectors
    graph = graph + graph.T
    scale = diags_array((graph.sum(axis=1) + DEGREE_DAMPING) ** -0.5)
    graph = (scale @ graph @ scale).tocsr()
    entries = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data.astype("f4")

    def spread(table: Floats) -> Floats:
        return multiply(*entries, np.ascontiguousarray(table))

    found = truncated_svd(spread, spread, len(vectors), DIMENSIONS, POWER_STEPS, seed)[0]
    vectors[:, : found.shape[1]] = unit_rows(found)
    return vectors
