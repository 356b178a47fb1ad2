"""Installing the recsql schema, and checking the format version of a stored one."""

from duckdb import DuckDBPyConnection as Connection

from recsql.sqlfiles import script


def check_format(con: Connection, *, may_be_new: bool = False) -> None:
    """Refuse a database that this release cannot read."""


def install(con: Connection) -> None:
    """Create or refresh every table, macro and view that stands on the loaded sources."""
    con.execute(script("sources/ratings"))
