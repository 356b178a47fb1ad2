"""What `similar_items` answers from: each item's closest items, and a vector to order the rest."""

from typing import NamedTuple

import numpy as np

from recsql.attributes.content import unit_rows
from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Shard, joined
from recsql.kernels.product import multiply
from recsql.kernels.sparse import group_rows
from recsql.sparse.lowrank import truncated_svd
from recsql.sparse.matrix import LocalMatrix
from recsql.stages.candidates.overlaps import MOST_PAIRS, Pairs

DIMENSIONS = 24  # as in sql/tables/item_vectors.sql
GRAPH_SHARE, FEWEST_GRAPH_LINKS = 0.3, 5
DEGREE_DAMPING = 0.5
POWER_STEPS = 2
CONTRAST = 2  # weak components are noise where an item is compared with the whole catalogue

type Edges = tuple[Ints, Ints, Floats]


class Similar(NamedTuple):
    closest: Shard  # best first
    vectors: Floats


def find_similar(pairs: Pairs, likeness: Shard | None, is_new: Flags, seed: int) -> Similar:
    """An item's closest are those that the same people pick or, if it is new, those most alike."""
    n_items = len(is_new)
    picked = _picked(pairs, n_items)
    if likeness is None:
        return Similar(picked, _vectors([_edges([picked])], n_items, seed))
    to_new = is_new[likeness.columns]
    edges = [_edges([picked]), _edges([likeness.keep(~to_new), likeness.keep(to_new)])]
    of_new = likeness.keep(np.repeat(is_new, np.diff(likeness.indptr)))
    order = np.argsort(-of_new.values, kind="stable")
    entries = [pairs[:3], (of_new.rows()[order], of_new.columns[order], of_new.values[order])]
    rows, columns, values = joined(entries)
    closest = Shard(0, *group_rows(rows, columns, values, n_items))
    return Similar(_first(closest, MOST_PAIRS), _vectors(edges, n_items, seed))


def tastes(pairs: Pairs, n_items: int, seed: int) -> Floats:
    """A vector for each item, from who picks it alone."""
    return _vectors([_edges([_picked(pairs, n_items)])], n_items, seed, contrast=0)


def _picked(pairs: Pairs, n_items: int) -> Shard:
    starts = np.searchsorted(pairs.sources, np.arange(n_items + 1, dtype=np.int32))
    return Shard(0, starts, pairs.targets, pairs.similarity)


def _first(links: Shard, k: int | Longs) -> Shard:
    sizes = np.minimum(np.diff(links.indptr), k)
    indptr = np.concatenate([[0], np.cumsum(sizes)])
    kept = np.repeat(links.indptr[:-1] - indptr[:-1], sizes) + np.arange(indptr[-1])
    return Shard(0, indptr, links.columns[kept], links.values[kept])


def _edges(parts: list[Shard]) -> Edges:
    """The best links of each row of each part, with weights that add up to 1 for a usual item."""
    best = [
        _first(
            links, np.maximum(GRAPH_SHARE * np.diff(links.indptr), FEWEST_GRAPH_LINKS).astype(int)
        )
        for links in parts
    ]
    rows, columns, values = joined((links.rows(), links.columns, links.values) for links in best)
    return (
        rows,
        columns,
        values * np.float32(np.count_nonzero(np.bincount(rows)) / (values.sum() or 1)),
    )


def _vectors(edges: list[Edges], n_items: int, seed: int, contrast: int = CONTRAST) -> Floats:
    """A spectral embedding: items that many short paths join point the same way."""
    vectors = np.zeros((n_items, DIMENSIONS), np.float32)
    rows, columns, values = joined([*edges, *((back, to, weight) for to, back, weight in edges)])
    if len(rows) == 0:
        return vectors
    scale = (np.bincount(rows, values, n_items) + DEGREE_DAMPING).astype(np.float32)[
        :, None
    ] ** -0.5
    graph = LocalMatrix.split(Shard(0, *group_rows(rows, columns, values, n_items)), n_items)

    def spread(table: Floats) -> Floats:
        return scale * np.concatenate(graph.map(_times, np.ascontiguousarray(scale * table)))

    found = truncated_svd(spread, spread, n_items, DIMENSIONS, POWER_STEPS, seed)[0]
    vectors[:, : found.shape[1]] = unit_rows(found * np.linalg.norm(found, axis=0) ** contrast)
    return vectors


def _times(shard: Shard, table: Floats) -> Floats:
    return multiply(shard.indptr, shard.columns, shard.values, table)
