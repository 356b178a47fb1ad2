"""Getting ratings, users and items into the database, from files, frames and tables."""

from recsql.loading.options import LoadOptions
from recsql.loading.report import LoadReport
from recsql.loading.run import load

__all__ = ["LoadOptions", "LoadReport", "load"]
