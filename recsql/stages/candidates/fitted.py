"""What the ranker hands to SQL:

    relevance(u, i) = popularity[i] + max(0, Σ weight(j → i) + liked(u, j) · liked_weight(j → i))

The sum runs over the items j that u has rated. With no ratings, every purchase counts as liked.
"""

from dataclasses import dataclass

from recsql.kernels.arrays import Floats, Ints, Longs, Neighbours


@dataclass(frozen=True)
class Ranker:
    indptr: Longs  # item j's links are entries indptr[j] to indptr[j + 1]
    linked: Ints
    weight: Floats
    liked_weight: Floats
    popularity: Floats  # above 0 for every item; alone, it orders the list of a new user
    similar: Neighbours  # each item's most similar items, with a similarity in 0-1
    settings: dict[str, float]  # the fields of `Settings`, as rules and held-out ratings chose them
