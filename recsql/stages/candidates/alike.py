"""Links between items that are described alike, which reach even those that have no events.

    likeness = (cosine of the TF-IDF terms + max(cosine of the user's vectors, 0)²)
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

KNOWN_LINKS = 50
NEW_LINKS = 100
OFFERS_PER_LINK = 1.2
COUPLED_DIMENSIONS = 32
COUPLING = 0.2
SHARPNESS = 1.3
HUB_DAMPING = 0.2
AGREEMENT = 1.5
ROWS_PER_TASK = 4096


def alike_links(content: Content, attributes: Attributes | None, is_new: Flags, seed: int) -> Shard:
    """For each item, its links to items that have events, and then those to `is_new` items."""
    links = most_alike(content, attributes, is_new, seed)
    return _balanced(links, links.values**SHARPNESS, is_new)


def most_alike(content: Content, attributes: Attributes | None, is_new: Flags, seed: int) -> Shard:
    """The pairs of `alike_links` with their likeness. Both parts of a row come best first."""
    random = np.random.default_rng(seed)
    order = like_beside_like(content.terms, random)
    items = content.items[order].astype(np.int32)
    terms, vectors = content.terms[order], content.vectors[order]
    coupled = np.zeros((len(items), 0), np.float32)
    if attributes is not None:
        coupled = unit_rows(coupled_embedding(attributes, COUPLED_DIMENSIONS, seed)[items])
    parts = [
        _best(terms, vectors, coupled, wanted, min(k, int(wanted.sum())), random)
        for wanted, k in ((~is_new[items], KNOWN_LINKS), (is_new[items], NEW_LINKS))
        if wanted.any()
    ]
    rows, columns, values = joined(parts)
    return Shard(0, *group_rows(items[rows], items[columns], values, content.n_items))


def with_tastes(links: Shard, is_new: Flags, tastes: Floats) -> tuple[Shard, Floats]:
    """Better links to new items, and `tastes`, a vector for each item, with theirs guessed.

    A new item's vector is the mean of those that link to it. A link then counts for more if its
    source agrees, and for less if it shares some words but has another audience.
    """
    to_new = np.flatnonzero(is_new[links.columns])
    rows, columns, weights = links.rows()[to_new], links.columns[to_new], links.values[to_new]
    known = unit_rows(tastes * ~is_new[:, None])
    guessed = unit_rows(csr_array((weights**2, (columns, rows)), (links.n_rows,) * 2) @ known)
    weights = weights * np.exp(AGREEMENT * pair_dots(known + guessed, rows, guessed, columns))
    values = links.values.copy()
    values[to_new] = _without_hubs(columns, weights)
    return links._replace(values=values), np.where(is_new[:, None], guessed, tastes)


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


def _balanced(links: Shard, weights: Floats, is_new: Flags) -> Shard:
    rows = links.rows()
    lengths = np.sqrt(np.bincount(rows, weights**2) + HUB_DAMPING).astype(np.float32)
    weights = weights / lengths[rows]
    for part in (is_new[links.columns], ~is_new[links.columns]):
        weights[part] = _without_hubs(links.columns[part], weights[part])
    return links._replace(values=weights)


def _without_hubs(columns: Ints, weights: Floats) -> Floats:
    """Each weight over the length of all that reach its target, and a share of the usual length."""
    squares = np.bincount(columns, weights**2)
    usual = squares.sum() / max(int(np.count_nonzero(squares)), 1)
    return weights / np.sqrt(squares + HUB_DAMPING * usual).astype(np.float32)[columns]
