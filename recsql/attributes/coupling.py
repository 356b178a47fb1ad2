"""What the coupled similarity of a set of objects rests on."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from recsql.attributes.table import Attributes, kept_with_attributes
from recsql.kernels.arrays import Doubles, Floats, Longs
from recsql.kernels.coupling import Contexts
from recsql.kernels.profiles import fingerprints


def value_matrix(attributes: Attributes, weights: Floats | Doubles) -> csr_array:
    """Objects × values, with a weight for each entry of `attributes.values`."""
    shape = (attributes.n_objects, attributes.n_values)
    return csr_array((weights, attributes.values, attributes.indptr), shape)


@kept_with_attributes
def value_contexts(attributes: Attributes) -> Contexts:
    """P(w | x) among the holders of x that have w's attribute, each shared between its values."""
    attribute_of, n_attributes = attributes.attribute_of, len(attributes.names)
    ones = np.ones(len(attributes.values))
    sets = attributes.owners().astype(np.int64) * n_attributes + attribute_of[attributes.values]
    shared = value_matrix(attributes, _shares(ones, sets))
    together = (value_matrix(attributes, ones).T @ shared).tocsr().sorted_indices().tocoo()
    across = attribute_of[together.row] != attribute_of[together.col]
    x, w = together.row[across].astype(np.int64), together.col[across]
    shares = _shares(together.data[across], x * n_attributes + attribute_of[w])
    first, stop = np.array(attributes.value_ranges(), np.int32).T
    holders = np.bincount(attributes.values, minlength=attributes.n_values)
    return Contexts(
        indptr=np.searchsorted(x, np.arange(attributes.n_values + 1)),
        values=w.astype(np.int32),
        shares=(shares / max(n_attributes - 1, 1)).astype(np.float32),
        rarity=(1 / np.maximum(holders, 1)).astype(np.float32),
        first=first[attribute_of],
        stop=stop[attribute_of],
    )


@kept_with_attributes
def distinct_profiles(attributes: Attributes) -> tuple[Attributes, Longs]:
    """One object for each distinct set of values, and each object's place among them."""
    hashes = fingerprints(attributes.indptr, attributes.values)
    _, examples, profile_of = np.unique(hashes, return_index=True, return_inverse=True)
    held = value_matrix(attributes, np.ones(len(attributes.values), np.float32))[examples]
    indptr, values = held.indptr.astype(np.int64), held.indices.astype(np.int32)
    return replace(attributes, indptr=indptr, values=values), profile_of


def commonest_values(contexts: Contexts, start: int, stop: int, most: int) -> Longs:
    """Up to `most` of the values from `start` to `stop`: those that the most objects hold."""
    return start + np.argsort(contexts.rarity[start:stop], kind="stable")[:most]


def _shares(amounts: Doubles, groups: Longs) -> Doubles:
    """Each amount as a share of its group's total. A group's amounts are consecutive."""
    run = np.cumsum(np.diff(groups, prepend=-1) != 0) - 1
    return amounts / np.bincount(run, amounts)[run]
