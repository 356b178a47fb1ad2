"""Which parts of serving a file needs. DuckDB plans a list anew on each call, so the macros are
installed with the other parts switched off."""

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import script


def switches(con: Connection) -> dict[str, str]:
    """The SQL for the gaps `@rated`, `@ordered` and `@catalogue`."""
    result = con.execute(script("queries/store/switches"))
    names = [column[0] for column in result.description]
    return {name: str(on).lower() for name, on in zip(names, result.fetchall()[0], strict=True)}
