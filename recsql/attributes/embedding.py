"""Vectors whose inner products approximate the coupled similarity."""

import numpy as np

from recsql.attributes.coupling import commonest_values, value_contexts, value_matrix
from recsql.attributes.table import Attributes, kept_with_attributes
from recsql.kernels.arrays import Floats
from recsql.kernels.coupling import Contexts, set_weights, value_similarities
from recsql.runtime.threads import row_ranges, thread_map
from recsql.sparse.lowrank import truncated_svd

LANDMARKS = 256
POWER_STEPS = 3
NEGLIGIBLE = 1e-5
VALUES_PER_TASK = 4096


@kept_with_attributes
def coupled_embedding(attributes: Attributes, dimensions: int, seed: int) -> Floats:
    """The leading principal components of the coupled similarity, the strongest first.

    The similarity is W Δ Wᵀ, where W weighs each object's values and Δ holds intra · inter for
    the values of each attribute. Δ is positive semi-definite, so it is Φ Φᵀ, and subspace
    iteration finds the components of W Φ, centred on the objects that have attributes.
    The others get zeros.
    """
    contexts = value_contexts(attributes)
    described = np.flatnonzero(np.diff(attributes.indptr))
    weights = set_weights(contexts, attributes.indptr, attributes.values)
    held = value_matrix(attributes, weights)[described]
    ranges = attributes.value_ranges()
    features = [_value_features(contexts, start, stop) for start, stop in ranges]
    edges = np.cumsum([block.shape[1] for block in features])

    def project(directions: Floats) -> Floats:
        parts = zip(features, np.split(directions, edges[:-1]), strict=True)
        scores = held @ np.vstack([block @ part for block, part in parts])
        return scores - scores.mean(axis=0, dtype=np.float64).astype(np.float32)

    def project_back(scores: Floats) -> Floats:
        totals = held.T @ scores
        parts = zip(features, ranges, strict=True)
        return np.vstack([block.T @ totals[start:stop] for block, (start, stop) in parts])

    scores, _ = truncated_svd(project, project_back, edges[-1], dimensions, POWER_STEPS, seed)
    variances = np.mean(scores**2, axis=0)
    scores = scores[:, variances > NEGLIGIBLE * variances.max(initial=1e-3)]
    embedding = np.zeros((attributes.n_objects, scores.shape[1]), np.float32)
    embedding[described] = scores
    return embedding


def _value_features(contexts: Contexts, start: int, stop: int) -> Floats:
    """Φ for one attribute, by Nyström's method: exact for its commonest values."""
    landmarks = commonest_values(contexts, start, stop, LANDMARKS)
    among = value_similarities(contexts, landmarks, landmarks)
    strengths, axes = np.linalg.eigh(among.astype(np.float64))
    kept = strengths > NEGLIGIBLE * strengths[-1]
    whitening = (axes[:, kept] / np.sqrt(strengths[kept])).astype(np.float32)
    calls = [
        (contexts, np.arange(start + low, start + high), landmarks)
        for low, high in row_ranges(stop - start, VALUES_PER_TASK)
    ]
    return np.vstack([block @ whitening for block in thread_map(value_similarities, calls)])
