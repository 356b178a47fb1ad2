"""Vectors whose inner products approximate the coupled similarity."""

import numpy as np

from recsql.attributes.coupling import (
    commonest_values,
    distinct_profiles,
    value_contexts,
    value_matrix,
)
from recsql.attributes.table import Attributes, kept_with_attributes
from recsql.kernels.arrays import Floats
from recsql.kernels.coupling import Contexts, set_weights, value_similarities
from recsql.sparse.lowrank import truncated_svd

LANDMARKS = 256
POWER_STEPS = 3
NEGLIGIBLE = 1e-5


@kept_with_attributes
def coupled_embedding(attributes: Attributes, dimensions: int, seed: int) -> Floats:
    """The leading principal components of the coupled similarity, the strongest first.

    The similarity is W Δ Wᵀ, where W weighs each object's values and Δ holds intra · inter for
    the values of each attribute. Δ is positive semi-definite, so it is Φ Φᵀ, and subspace
    iteration finds the components of W Φ, centred on the objects that have attributes.
    The others get zeros. Objects with the same values are one row, weighted by their number.
    """
    contexts = value_contexts(attributes)
    profiles, profile_of = distinct_profiles(attributes)
    members = np.bincount(profile_of) * (np.diff(profiles.indptr) > 0)
    roots = np.sqrt(members, dtype=np.float32)[:, None]
    weights = set_weights(contexts, profiles.indptr, profiles.values)
    held = value_matrix(profiles, weights * roots[profiles.owners(), 0])
    mean = (held.T @ roots / members.sum()).astype(np.float32).T
    ranges = attributes.value_ranges()
    features = [_value_features(contexts, start, stop) for start, stop in ranges]
    edges = np.cumsum([whitening.shape[1] for _, whitening in features])

    def project(directions: Floats) -> Floats:
        parts = zip(features, np.split(directions, edges[:-1]), strict=True)
        by_value = np.vstack([table @ (whitening @ part) for (table, whitening), part in parts])
        scores = held @ by_value
        scores -= roots * (mean @ by_value)
        return scores

    def project_back(scores: Floats) -> Floats:
        parts = zip(features, np.split(held.T @ scores, [r[0] for r in ranges[1:]]), strict=True)
        return np.vstack([whitening.T @ (table.T @ part) for (table, whitening), part in parts])

    scores, _ = truncated_svd(project, project_back, edges[-1], dimensions, POWER_STEPS, seed)
    variances = np.einsum("ij,ij->j", scores, scores) / members.sum()
    scores = scores[:, variances > NEGLIGIBLE * variances.max(initial=1e-3)]
    return np.ascontiguousarray(scores / np.maximum(roots, 1))[profile_of]


def _value_features(contexts: Contexts, start: int, stop: int) -> tuple[Floats, Floats]:
    """Two factors of Φ for one attribute, by Nyström's method: exact for its commonest values."""
    landmarks = commonest_values(contexts, start, stop, LANDMARKS)
    table = value_similarities(contexts, np.arange(start, stop), landmarks)
    strengths, axes = np.linalg.eigh(table[landmarks - start].astype(np.float64))
    kept = strengths > NEGLIGIBLE * strengths[-1]
    return table, (axes[:, kept] / np.sqrt(strengths[kept])).astype(np.float32)
