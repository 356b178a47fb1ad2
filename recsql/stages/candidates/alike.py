"""Links between items that are described alike, which reach even those that have no events.

    likeness = mean(cosine of the TF-IDF terms, max(cosine of the user's vectors, 0)²)
               · exp(COUPLING · (cosine of the coupled similarity's components − 1))

An item in a crowded part of the catalogue is like many others, so a link's weight is its likeness
set against the other links of both its ends.
"""

import numpy as np
from scipy.sparse import csr_array

from recsql.attributes import Attributes, Content, coupled_embedding
from recsql.attributes.content import unit_rows
from recsql.attributes.offers import like_beside_like, offers_by_terms, offers_by_vectors
from recsql.kernels.arrays import Flags, Floats, Ints, Shard, joined
from recsql.kernels.best import unpack
from recsql.kernels.likeness import keep_most_alike, pair_dots
from recsql.kernels.sparse import group_rows
from recsql.runtime.threads import row_ranges, thread_map

KNOWN_LINKS = 50  # at most
NEW_LINKS, FEWEST_NEW_LINKS = 100, 20
NEW_DEPTH = 500  # links to new items reach as far as this many links to all items would
OFFERS_PER_LINK = 1.2
COUPLED_DIMENSIONS = 32
COUPLING = 0.2
SHARPNESS = 1.3
HUB_DAMPING = 0.2
AGREEMENT = 1.5
ROWS_PER_TASK = 4096


def alike_links(likeness: Shard, is_new: Flags) -> Shard:
    """The pairs of `most_alike`, with the weights that a list sums over a history."""
    rows, weights = likeness.rows(), likeness.values**SHARPNESS
    weights /= np.sqrt(np.bincount(rows, weights**2) + HUB_DAMPING).astype(np.float32)[rows]
    for part in (is_new[likeness.columns], ~is_new[likeness.columns]):
        weights[part] = _without_hubs(likeness.columns[part], weights[part])
    return likeness._replace(values=weights)


def most_alike(
    content: Content,
    attributes: Attributes | None,
    is_new: Flags,
    seed: int,
    known_links: int = KNOWN_LINKS,
) -> Shard:
    """Each item's likeness to its best items that have events, then to its best `is_new` items."""
    random = np.random.default_rng(seed)
    order = like_beside_like(content.terms, random)
    items = content.items[order].astype(np.int32)
    terms, vectors = content.terms[order], content.vectors[order]
    coupled = np.zeros((len(items), 0), np.float32)
    if attributes is not None:
        coupled = unit_rows(coupled_embedding(attributes, COUPLED_DIMENSIONS, seed)[items])
    new = is_new[items]
    new_links = int(np.clip(NEW_DEPTH * new.mean(), FEWEST_NEW_LINKS, NEW_LINKS))
    parts = [
        _best(terms, vectors, coupled, wanted, min(k, int(wanted.sum())), random)
        for wanted, k in ((~new, known_links), (new, new_links))
        if wanted.any()
    ]
    rows, columns, values = joined(parts)
    values = np.minimum(values / (2 if terms.nnz and vectors.shape[1] else 1), 1)
    return Shard(0, *group_rows(items[rows], items[columns], values, content.n_items))


def with_tastes(links: Shard, is_new: Flags, tastes: Floats) -> Shard:
    """The links, with those to new items weighed by `tastes`, a unit vector for each other item.

    A new item's vector is the mean of those that link to it. A link then counts for more if its
    source agrees, and for less if it shares some words but has another audience.
    """
    to_new = np.flatnonzero(is_new[links.columns])
    rows, columns, weights = links.rows()[to_new], links.columns[to_new], links.values[to_new]
    guessed = unit_rows(csr_array((weights**2, (columns, rows)), (links.n_rows,) * 2) @ tastes)
    weights = weights * np.exp(AGREEMENT * pair_dots(tastes + guessed, rows, guessed, columns))
    values = links.values.copy()
    values[to_new] = _without_hubs(columns, weights)
    return links._replace(values=values)


def alike_memory(n_described: int, n_new: int, n_terms: int = 0, dimensions: int = 0) -> int:
    """The most bytes in use, for `n_terms` words and values in all and vectors of `dimensions`."""
    links = min(KNOWN_LINKS, n_described) + min(NEW_LINKS, n_new)
    return n_described * (44 * links + 12 * (dimensions + COUPLED_DIMENSIONS)) + 80 * n_terms


def _best(
    terms: csr_array,
    vectors: Floats,
    coupled: Floats,
    wanted: Flags,
    k: int,
    random: np.random.Generator,
) -> tuple[Ints, Ints, Floats]:
    """The row, column and likeness of each row's best k among the wanted rows."""
    width = min(round(OFFERS_PER_LINK * k), int(wanted.sum()))
    offers = np.hstack(
        [offers_by_terms(terms, wanted, width), offers_by_vectors(vectors, wanted, width, random)]
    )
    held = (terms.indptr.astype(np.int64), terms.indices.astype(np.int32), terms.data)
    dense = (np.ascontiguousarray(vectors), np.ascontiguousarray(coupled))

    def best_of(start: int, stop: int) -> tuple[Ints, Ints, Floats]:
        keys = np.zeros((stop - start, k), np.int64)
        keep_most_alike(start, offers[start:stop], held, terms.shape[1], *dense, COUPLING, keys)
        rows = np.repeat(np.arange(start, stop, dtype=np.int32), np.count_nonzero(keys, axis=1))
        after, likeness = unpack(keys[keys != 0])
        return rows, (rows + after) % len(wanted), likeness

    rows, columns, values = joined(thread_map(best_of, row_ranges(len(wanted), ROWS_PER_TASK)))
    return rows, columns, values


def _without_hubs(columns: Ints, weights: Floats) -> Floats:
    """Each weight over the length of all that reach its target, and a share of the usual length."""
    squares = np.bincount(columns, weights**2)
    usual = squares.sum() / max(int(np.count_nonzero(squares)), 1)
    return weights / np.sqrt(squares + HUB_DAMPING * usual).astype(np.float32)[columns]
