"""Listing and dropping models."""

from duckdb import DuckDBPyConnection as Connection

from recsql import schema


def delete_model_rows(con: Connection, model: str) -> None:
    for table in schema.model_tables(con):
        con.execute(f"DELETE FROM recsql.{table} WHERE model = ?", [model])
