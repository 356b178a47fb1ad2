"""What describes the items: words, tags and other values as TF-IDF, and the user's own vectors."""

from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection as Connection
from scipy.sparse import csr_array, diags_array, hstack

from recsql.attributes.columns import Columns, read_columns
from recsql.attributes.kinds import holds_words
from recsql.attributes.words import count_words
from recsql.kernels.arrays import Floats, Longs


class Content(NamedTuple):
    """Row r of each table describes item `items[r]`, and has length 1 or less, or is empty."""

    n_items: int
    items: Longs
    terms: csr_array
    vectors: Floats  # without columns, if the user has none


def read_content(con: Connection, numbered: str) -> Content | None:
    """What describes the items in the relation `numbered(id, number)`, if anything does."""
    table = read_columns(con, "item")
    if not table.verdicts:
        return None
    number_of, n_items = table.numbers(con, numbered)
    rows = np.argsort(number_of)[np.count_nonzero(number_of < 0) :]
    terms, vectors = _terms(table, rows), _vectors(table, rows)
    described = np.flatnonzero((np.diff(terms.indptr) > 0) | vectors.any(axis=1))
    if len(described) == 0:
        return None
    return Content(n_items, number_of[rows[described]], terms[described], vectors[described])


def unit_rows(table: Floats) -> Floats:
    """Each row scaled to length 1, or left at 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", table, table))
    return table / np.where(lengths > 0, lengths, 1).astype(np.float32)[:, None]


def _terms(table: Columns, rows: Longs) -> csr_array:
    """The words of all texts, then the values of all attributes, less those that no two share.

    Each text, and the values together, count by the root of their length, so that a long
    description outweighs a title or a few tags without drowning them.
    """
    n_rows = len(table.ids)
    values = [
        _counts(found.rows, found.codes, (n_rows, len(found.labels)))[rows]
        for found in table.whole_attributes
    ]
    groups = [[texts[rows] for texts in _word_counts(table)], [hstack(values)] if values else []]
    blocks = [_tf_idf(parts) for parts in groups if parts]
    if not blocks:
        return csr_array((len(rows), 0), dtype=np.float32)
    terms = _scaled(hstack(blocks, format="csr"), 1)
    shared = np.flatnonzero(np.bincount(terms.indices, minlength=terms.shape[1]) > 1)
    return terms[:, shared].astype(np.float32).sorted_indices()


def _word_counts(table: Columns) -> list[csr_array]:
    """For each column of text, rows × words, with one numbering of the words."""
    texts = [
        cells
        for name, cells in table.cells.items()
        if len(cells.rows) and holds_words(name, cells, table.verdicts[name])
    ]
    counted = [count_words(cells.keys) for cells in texts]
    vocabulary = np.unique(np.concatenate([np.empty(0, np.int64), *(c[1] for c in counted)]))
    return [
        _counts(cells.rows, cells.codes, (len(table.ids), len(cells.keys)))
        @ csr_array(
            (times, (text, np.searchsorted(vocabulary, word))), (len(cells.keys), len(vocabulary))
        )
        for cells, (text, word, times) in zip(texts, counted, strict=True)
    ]


def _counts(rows: Longs, columns: Longs, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _tf_idf(parts: list[csr_array]) -> csr_array:
    """(1 + ln count) · ln((rows + 1) / rows that have the term), summed over the parts."""
    anywhere = sum(parts[1:], parts[0]).tocsr()
    holders = np.bincount(anywhere.indices, minlength=anywhere.shape[1])
    rarity = np.log((np.count_nonzero(np.diff(anywhere.indptr)) + 1) / np.maximum(holders, 1))
    weighted = []
    for part in parts:
        counts = part.tocsr().sorted_indices()
        counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
        weighted.append(_scaled(counts, 0.5))
    return sum(weighted[1:], weighted[0])


def _scaled(terms: csr_array, power: float) -> csr_array:
    """Each row over a power of its length."""
    squares = terms.power(2).sum(axis=1)
    return diags_array(np.where(squares > 0, squares, 1) ** (-power / 2)) @ terms


def _vectors(table: Columns, rows: Longs) -> Floats:
    """Centred, since the vectors of many models all point much the same way."""
    blocks = [np.zeros((len(rows), 0), np.float32)]
    for name, vectors in table.vectors.items():
        if table.verdicts[name].kind == "vector":
            block = np.zeros((len(table.ids), vectors.values.shape[1]), np.float32)
            block[vectors.rows] = unit_rows(vectors.values)
            block = block[rows]
            given = block.any(axis=1)
            # One more than their number, so that equal vectors stay alike.
            block[given] -= block.sum(axis=0, dtype=np.float64) / (given.sum() + 1)
            blocks.append(unit_rows(block))
    return unit_rows(np.hstack(blocks))
