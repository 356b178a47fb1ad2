"""Attributes as arrays."""

from dataclasses import dataclass

from recsql.arrays import Floats, Ints, Longs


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
