"""Attributes as arrays."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from itertools import pairwise
from typing import Any, Concatenate

import numpy as np

from recsql.kernels.arrays import Floats, Ints, Longs

# The similarities between this many of an attribute's values, the commonest, are worked out once.
TABLED_VALUES = 512


@dataclass(frozen=True)
class Attributes:
    """Object o holds the values `values[indptr[o]:indptr[o + 1]]`, ascending, possibly none.

    Values are numbered across all attributes, and those of one attribute are consecutive.
    """

    indptr: Longs
    values: Ints
    attribute_of: Ints  # for each value, its attribute's place in `names`
    position: Floats  # for each bin of a number or date, its mean quantile in 0-1; otherwise NaN
    names: list[str]
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def n_objects(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_values(self) -> int:
        return len(self.attribute_of)

    def owners(self) -> Ints:
        """The object of each entry of `values`."""
        return np.repeat(np.arange(self.n_objects, dtype=np.int32), np.diff(self.indptr))

    def value_ranges(self) -> list[tuple[int, int]]:
        """The (start, stop) of each attribute's values."""
        edges = np.searchsorted(self.attribute_of, np.arange(len(self.names) + 1))
        return list(pairwise(edges.tolist()))


def kept_with_attributes[**P, T](
    derive: Callable[Concatenate[Attributes, P], T],
) -> Callable[Concatenate[Attributes, P], T]:
    """Cache a result for as long as its attributes live, so that stages and rounds share it."""

    @wraps(derive)
    def kept(attributes: Attributes, /, *args: P.args, **named: P.kwargs) -> T:
        key = (derive.__name__, args, *named.items())
        if key not in attributes.derived:
            attributes.derived[key] = derive(attributes, *args, **named)
        return attributes.derived[key]

    return kept
