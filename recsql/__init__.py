"""A recommender that lives inside a DuckDB file."""

from recsql.errors import RecsqlError

__all__ = ["RecsqlError"]
