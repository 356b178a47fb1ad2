"""Which items are worth comparing with each item, found in time that grows linearly.

Both searches give a table with a row for each item, in which -1 is no offer.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from recsql.attributes.content import unit_rows
from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Shard
from recsql.runtime.threads import row_ranges, thread_map
from recsql.sparse.matrix import LocalMatrix, transpose
from recsql.sparse.products import best_products

SORTED_TERMS = 6
MOST_HOLDERS = 200
TIE_BREAK = 3e-3
CELL_SIZE = 128
MOST_CELLS = 4096
CELL_ROUNDS = 2
COMPARED = 3000
ROWS_PER_TASK = 512


def like_beside_like(terms: csr_array, random: np.random.Generator) -> Longs:
    """An order of the rows by their commonest terms, and at random among equals."""
    holders = np.bincount(terms.indices, minlength=terms.shape[1])
    ranked = terms[:, np.argsort(-holders, kind="stable")].sorted_indices()
    places = ranked.indptr[:-1] + np.arange(SORTED_TERMS)[::-1, None]
    keys = np.append(ranked.indices, -1)[np.where(places < ranked.indptr[1:], places, -1)]
    return np.lexsort([random.permutation(terms.shape[0]), *keys])


def offers_by_terms(terms: csr_array, wanted: Flags, k: int) -> Ints:
    """The k `wanted` rows of largest product with each row, in the order of `like_beside_like`.

    Through a common term, a row meets only the holders that are near it in that order. One more
    term, faint and held by all, gives ties to the nearest rows instead of the first.
    """
    n_rows, n_terms = terms.shape
    faint = csr_array(TIE_BREAK * (np.diff(terms.indptr) > 0)[:, None].astype(np.float32))
    limits = np.append(np.full(n_terms, max(MOST_HOLDERS, k)), k)
    split = _split_terms(hstack([terms, faint], format="csc"), wanted, limits)
    whole = Shard(0, split.indptr.astype(np.int64), split.indices.astype(np.int32), split.data)
    targets = whole.keep(wanted[whole.rows()])
    width = split.shape[1]
    best = best_products(LocalMatrix.split(whole, width), transpose([targets], width), k)
    offers = np.full((n_rows, k), -1, np.int32)
    offers[np.arange(k) < np.diff(best.indptr)[:, None]] = best.columns
    return offers


def _split_terms(by_term: csr_array, wanted: Flags, limits: Longs) -> csr_array:
    """Each term cut into runs of rows that hold about equally many wanted ones, up to its limit."""
    term = np.repeat(np.arange(len(limits)), np.diff(by_term.indptr))
    passed = np.concatenate([[0], np.cumsum(wanted[by_term.indices])])
    totals = np.maximum(np.diff(passed[by_term.indptr]), 1)
    runs = -(-totals // limits)
    place = np.minimum(passed[:-1] - passed[by_term.indptr[term]], totals[term] - 1)
    columns = (np.cumsum(runs) - runs)[term] + place * runs[term] // totals[term]
    return csr_array((by_term.data, (by_term.indices, columns)), (len(wanted), runs.sum()))


def offers_by_vectors(vectors: Floats, wanted: Flags, k: int, random: np.random.Generator) -> Ints:
    """The k `wanted` rows of largest product with each row, among the few thousand nearest.

    Rows are grouped in cells by k-means, and a cell is compared with the cells nearest to it.
    """
    given = np.flatnonzero(vectors.any(axis=1))
    targets = given[wanted[given]]
    offers = np.full((len(vectors), k if len(targets) else 0), -1, np.int32)
    if len(targets) == 0:
        return offers
    n_cells = min(len(given) // CELL_SIZE, MOST_CELLS) if len(targets) > COMPARED else 1
    centres, cell_of = _cells(vectors[given], n_cells, random)
    edges = np.cumsum(np.bincount(cell_of, minlength=n_cells))[:-1]
    members = np.split(given[np.argsort(cell_of, kind="stable")], edges)
    held = [random.permutation(rows[wanted[rows]]) for rows in members]
    sizes = np.array([len(rows) for rows in held])

    def compare(cell: int, start: int, stop: int) -> None:
        nearest = np.argsort(-(centres @ centres[cell]), kind="stable")
        enough = np.searchsorted(np.cumsum(sizes[nearest]), COMPARED) + 1
        near = np.concatenate([held[other] for other in nearest[:enough]])[: 2 * COMPARED]
        rows, width = members[cell][start:stop], min(k, len(near))
        products = vectors[rows] @ vectors[near].T
        offers[rows, :width] = near[np.argpartition(products, -width, axis=1)[:, -width:]]

    spans = [row_ranges(len(rows), ROWS_PER_TASK) for rows in members]
    thread_map(compare, [(cell, *span) for cell in range(n_cells) for span in spans[cell]])
    return offers


def _cells(vectors: Floats, n_cells: int, random: np.random.Generator) -> tuple[Floats, Longs]:
    centres = vectors[random.choice(len(vectors), n_cells, replace=False)]
    ranges, rows = row_ranges(len(vectors), ROWS_PER_TASK), np.arange(len(vectors))
    for _ in range(CELL_ROUNDS):
        cell_of = np.concatenate([(vectors[a:b] @ centres.T).argmax(axis=1) for a, b in ranges])
        members = csr_array((np.ones(len(rows), np.float32), (cell_of, rows)), (n_cells, len(rows)))
        centres = unit_rows(members @ vectors)
    return centres, cell_of
