"""Arrow UDFs that hand DuckDB's batches to the kernels."""

from duckdb import DuckDBPyConnection as Connection

from recsql.store.database import scalar


def is_registered(con: Connection, name: str) -> bool:
    query = "SELECT count(*) > 0 FROM duckdb_functions() WHERE function_name = ?"
    return scalar(con, query, [name])
