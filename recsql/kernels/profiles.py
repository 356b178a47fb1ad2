"""Nearest neighbours among profiles: the distinct sets of attribute values."""

from typing import NamedTuple

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.coupling import Contexts, inter, intra
from recsql.kernels.sparse import mix

COUPLED, PEARSON, COSINE, JACCARD = range(4)


class Profiles(NamedTuple):
    """Profile p holds `values[indptr[p]:indptr[p + 1]]`, ascending, each with a weight."""

    indptr: Longs
    values: Ints
    weights: Floats


class Known(NamedTuple):
    """intra · inter of two common values of an attribute is `table[row[x] + column[y]]`."""

    table: Floats
    row: Longs  # -1 for a value that is not in the table
    column: Longs


@njit(cache=True, nogil=True)
def fingerprints(indptr: Longs, values: Ints) -> Longs:
    """A 64-bit hash of each object's values."""
    hashes = np.empty(len(indptr) - 1, np.int64)
    for row in range(len(hashes)):
        key = np.uint64(0)
        for entry in range(indptr[row], indptr[row + 1]):
            key = mix(key ^ np.uint64(values[entry]))
        hashes[row] = key
    return hashes


@njit(cache=True, nogil=True, inline="always")
def _from_overlap(measure: int, shared: float, a: int, b: int, n_values: int) -> float:
    """A measure of two one-hot vectors of length `n_values`, with a and b ones."""
    if measure == JACCARD:
        return shared / (a + b - shared)
    if measure == COSINE:
        return shared / np.sqrt(a * b)
    spread = float(a * (n_values - a)) * (b * (n_values - b))
    return (n_values * shared - a * b) / np.sqrt(spread) if spread else 0.0


@njit(cache=True, nogil=True)
def best_profiles(
    profiles: Profiles,
    contexts: Contexts,
    known: Known,
    measure: int,
    queries: Ints,
    offers: Ints,
    k: int,
    seed: int,
) -> tuple[Ints, Floats]:
    """Each query's k most similar profiles among its row of `offers`, with ties in random order.

    A single row of offers serves every query. Offers may repeat, and -1 is no offer.
    """
    indptr, values, weights = profiles
    context_indptr, context_values, shares, rarity, first, stop = contexts
    table, table_row, table_column = known
    best = np.empty((len(queries), k), np.int32)
    similarity = np.zeros((len(queries), k), np.float32)
    draws = np.empty(k, np.uint64)
    # What the query's values add up to against a value, worked out when first needed.
    affinity = np.empty(len(rarity), np.float64)
    affinity_for = np.zeros(len(rarity), np.int32)
    offered_to = np.zeros(len(indptr), np.int32)
    for at, query in enumerate(queries):
        low, high = indptr[query], indptr[query + 1]
        salt = mix(mix(np.uint64(seed)) ^ np.uint64(query))
        for place in range(k):
            best[at, place] = -1
        floor = np.float32(0)
        for offer in offers[at % len(offers)]:
            if offer < 0 or offered_to[offer] == at + 1:
                continue
            offered_to[offer] = at + 1
            total, end = 0.0, indptr[offer + 1]
            for entry in range(indptr[offer], end):
                if total + (end - entry) < floor:  # no value adds more than 1
                    break
                y = np.int64(values[entry])
                if affinity_for[y] != at + 1:
                    affinity_for[y] = at + 1
                    affinity[y] = 0.0
                    for own in range(low, high):
                        x = np.int64(values[own])
                        if measure != COUPLED:
                            affinity[y] += x == y
                        elif not first[y] <= x < stop[y]:
                            continue
                        elif table_row[x] >= 0 and table_row[y] >= 0:
                            affinity[y] += weights[own] * table[table_row[x] + table_column[y]]
                        else:
                            overlap = inter(context_indptr, context_values, shares, x, y)
                            affinity[y] += weights[own] * intra(rarity, x, y) * overlap
                total += weights[entry] * affinity[y]
            if measure != COUPLED:
                size = end - indptr[offer]
                total = _from_overlap(measure, total, high - low, size, len(rarity))
            score = np.float32(total)
            if score < floor or score <= 0:
                continue
            draw = mix(salt ^ np.uint64(offer))
            place = k
            while place > 0 and (
                score > similarity[at, place - 1]
                or (score == similarity[at, place - 1] and draw > draws[place - 1])
            ):
                place -= 1
                if place + 1 < k:
                    best[at, place + 1] = best[at, place]
                    similarity[at, place + 1] = similarity[at, place]
                    draws[place + 1] = draws[place]
            if place < k:
                best[at, place], similarity[at, place], draws[place] = offer, score, draw
                floor = similarity[at, k - 1]
    return best, similarity


@njit(cache=True, nogil=True)
def fill_with_members(
    objects: Longs,
    profile_of: Longs,
    best: Ints,
    similarity: Floats,
    member_indptr: Longs,
    members: Longs,
    seed: int,
    index: Ints,
    weight: Floats,
) -> None:
    """Fill each object's neighbours with members of its best profiles, from a random one on."""
    for row in objects:
        own, filled = profile_of[row], 0
        draw = np.int64(mix(mix(np.uint64(seed)) ^ np.uint64(row)) >> np.uint64(2))
        for place in range(best.shape[1]):
            profile = best[own, place]
            if profile < 0 or filled == index.shape[1]:
                break
            start = member_indptr[profile]
            size = member_indptr[profile + 1] - start
            for step in range(size):
                member = members[start + (draw + step) % size]
                if member != row:
                    index[row, filled], weight[row, filled] = member, similarity[own, place]
                    filled += 1
                    if filled == index.shape[1]:
                        break
