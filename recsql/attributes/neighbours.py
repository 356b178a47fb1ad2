"""Each object's most similar objects by attributes, with no table of all pairs."""

import numpy as np

from recsql.attributes.coupling import commonest_values, distinct_profiles, value_contexts
from recsql.attributes.search import search
from recsql.attributes.table import TABLED_VALUES, Attributes
from recsql.kernels import profiles as kernels
from recsql.kernels.arrays import Flags, Floats, Ints, Neighbours
from recsql.kernels.coupling import Contexts, set_weights, value_similarities
from recsql.runtime.threads import thread_map

MEASURES = {
    "coupled": kernels.COUPLED,
    "pearson": kernels.PEARSON,
    "cosine": kernels.COSINE,
    "jaccard": kernels.JACCARD,
}


def attribute_neighbours(
    attributes: Attributes,
    measure: str,
    k: int,
    seed: int,
    candidates: Flags | None = None,
    rows: Flags | None = None,
) -> Neighbours:
    """For each of `rows`, the k other `candidates` of highest similarity above 0.

    "coupled" is recsql.coupled_similarity; the other measures compare one-hot vectors of values.
    Objects with the same values are searched once, and the seed breaks ties.
    """
    described = np.diff(attributes.indptr) > 0
    askers = np.flatnonzero(described if rows is None else described & rows)
    members = np.flatnonzero(described if candidates is None else described & candidates)
    shape = (attributes.n_objects, k)
    neighbours = Neighbours(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))
    if min(len(askers), len(members), k) == 0:
        return neighbours

    distinct, profile_of = distinct_profiles(attributes)
    contexts = value_contexts(attributes)
    is_coupled = measure == "coupled"
    weights = (
        set_weights(contexts, distinct.indptr, distinct.values)
        if is_coupled
        else np.ones(len(distinct.values), np.float32)
    )
    profiles = kernels.Profiles(distinct.indptr, distinct.values, weights)
    known = _known_similarities(attributes, contexts, TABLED_VALUES if is_coupled else 0)

    def best_of(queries: Ints, offers: Ints, size: int) -> tuple[Ints, Floats]:
        return kernels.best_profiles(
            profiles, contexts, known, MEASURES[measure], queries, offers, size, seed
        )

    random = np.random.default_rng(seed)
    members = random.permutation(members)
    members = members[np.argsort(profile_of[members], kind="stable")]
    member_indptr = np.searchsorted(profile_of[members], np.arange(distinct.n_objects + 1))
    asking = np.bincount(profile_of[askers], minlength=distinct.n_objects) > 0
    # One more than k, as the only member of a profile may be the asker.
    best, similarity = search(distinct, best_of, asking, np.diff(member_indptr) > 0, k + 1, random)
    kernels.fill_with_members(
        askers, profile_of, best, similarity, member_indptr, members, seed, *neighbours
    )
    return neighbours


def _known_similarities(attributes: Attributes, contexts: Contexts, most: int) -> kernels.Known:
    common = [commonest_values(contexts, *span, most) for span in attributes.value_ranges()]
    tables = thread_map(value_similarities, [(contexts, values, values) for values in common])
    row, column = np.full((2, attributes.n_values), -1)
    start = 0
    for values in common:
        column[values] = np.arange(len(values))
        row[values] = start + len(values) * column[values]
        start += len(values) ** 2
    return kernels.Known(np.concatenate(tables, axis=None), row, column)
