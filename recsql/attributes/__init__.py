"""User and item attributes, and the similarities between objects that follow from them."""

from recsql.attributes.table import Attributes

__all__ = ["Attributes"]
