"""Turning ratings that are not laid out as one event per row into a table that is."""

from recsql.loading.shapes.detection import as_long
from recsql.loading.shapes.sheet import Sheet

__all__ = ["Sheet", "as_long"]
