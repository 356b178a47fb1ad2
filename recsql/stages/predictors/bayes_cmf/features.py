"""What is known of users or items apart from the values of their ratings."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recsql.attributes import Attributes, coupled_embedding
from recsql.attributes.coupling import value_matrix
from recsql.kernels.arrays import Flags, Floats, Ints, Longs

EMBEDDING_DIMENSIONS = 32
NEWCOMER_SHARE = 0.1
GUESS_RIDGE = 3.0


class Features(NamedTuple):
    """Numbers, and weights on attribute values, for the rows with ratings and for those without."""

    rated: Floats
    unrated: Floats
    rated_values: csr_array
    unrated_values: csr_array
    attribute_of: Ints  # for each column of values
    kind_of: Ints  # for each column of numbers; the columns of one embedding are one kind


def describe(counts: Longs, pattern: Floats, attributes: Attributes | None, seed: int) -> Features:
    """The features of one side. `pattern` embeds who rated what.

    A row without ratings has no pattern or count, so those are guessed from its attributes.
    """
    rated = counts > 0
    given = [np.ones((len(counts), 1), np.float32)]
    values, attribute_of = csr_array((len(counts), 0), dtype=np.float32), np.empty(0, np.int32)
    if attributes is not None:
        embedding = coupled_embedding(attributes, EMBEDDING_DIMENSIONS, seed)
        held = _held_values(attributes)
        given += [_standard(block, rated) for block in (embedding, _positions(attributes, held))]
        holders = np.bincount(attributes.values, minlength=attributes.n_values)
        shared = np.flatnonzero((holders > 1) & (rated @ held > 0))
        values, attribute_of = held[:, shared], attributes.attribute_of[shared]
    activity = np.column_stack([np.log(counts[rated]), 3 / np.sqrt(counts[rated])])
    observed = [_standard(block, slice(None)) for block in (activity.astype("f4"), pattern[rated])]

    known, seen = np.hstack(given), np.hstack(observed)
    guess = _ridge(known[rated], seen, likeness_to_unrated(counts[rated]))
    widths = [block.shape[1] for block in given + observed]
    return Features(
        np.hstack([known[rated], seen]),
        np.hstack([known[~rated], known[~rated] @ guess]),
        values[np.flatnonzero(rated)],
        values[np.flatnonzero(~rated)],
        attribute_of,
        np.repeat(np.arange(len(widths), dtype=np.int32), widths),
    )


def likeness_to_unrated(counts: Longs) -> Floats:
    """How much each row says about the rows that have no ratings yet, but will get some.

    Those are of two kinds: the long tail, which by Good and Turing's estimate draws as many
    ratings as the rows rated once did, and newcomers, which resemble the row of any rating.
    """
    weights = (counts == 1) + NEWCOMER_SHARE * counts
    return (weights / weights.sum()).astype(np.float32)


def _held_values(attributes: Attributes) -> csr_array:
    """Objects × values. The weights on one attribute's values make a vector of length 1."""
    owners = attributes.owners().astype(np.int64)
    sets = owners * len(attributes.names) + attributes.attribute_of[attributes.values]
    sizes = np.unique(sets, return_counts=True)[1]
    return value_matrix(attributes, np.repeat(sizes**-0.5, sizes).astype(np.float32))


def _positions(attributes: Attributes, held: csr_array) -> Floats:
    """A column for each number or date: how far the object is above its median."""
    ordered = np.unique(attributes.attribute_of[np.isfinite(attributes.position)])
    above = np.nan_to_num(attributes.position - 0.5)
    return held @ (above[:, None] * (attributes.attribute_of[:, None] == ordered))


def _standard(block: Floats, rows: Flags | slice) -> Floats:
    """Centred on the given rows, and scaled to give them a mean square length of about 1."""
    centred = block - block[rows].mean(axis=0, dtype=np.float64).astype(np.float32)
    length = np.sqrt(np.einsum("ij,ij->i", centred, centred)[rows].mean())
    return centred / length if length > 1e-4 else np.zeros_like(block)


def _ridge(inputs: Floats, targets: Floats, weights: Floats) -> Floats:
    """Weighted ridge regression. The first input is the constant, and is not shrunk."""
    weighted = inputs.T * weights
    penalty = np.full(len(weighted), GUESS_RIDGE * (weights @ weights), np.float64)
    penalty[0] = 0
    return np.linalg.solve(weighted @ inputs + np.diag(penalty), weighted @ targets).astype("f4")
