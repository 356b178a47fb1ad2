"""Turning DuckDB's and the system's failures into one line that says what to do."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from recsql.errors import DatabaseError, ModelError


@contextmanager
def explained(db: object) -> Iterator[None]:
    try:
        yield
    except duckdb.InvalidInputException as error:
        raise ModelError(_first_line(error)) from error
    except (duckdb.Error, OSError) as error:
        raise DatabaseError(_first_line(error)) from error


def _first_line(error: Exception) -> str:
    return re.sub(r"^[\w ]+ Error: ", "", str(error).partition("\n")[0])
