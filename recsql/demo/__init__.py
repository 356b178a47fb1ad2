"""A synthetic shop to try recsql on."""

import duckdb

from recsql.demo.shop import make_shop
from recsql.errors import DatabaseError
from recsql.loading import LoadReport, load
from recsql.store import database
from recsql.store.database import Database, registered

_MARK = "synthetic, made by recsql demo"


def load_shop(db: Database) -> LoadReport:
    """Make the tables orders, reviews, customers and products, and load them in place.

    A database that holds an earlier demo is used as it is. One with other tables is refused.
    """
    with database.writing(db, create=True) as con:
        if not _holds_demo(con, db):
            for name, frame in make_shop()._asdict().items():
                with registered(con, "_recsql_demo", frame):
                    con.execute(f"CREATE TABLE {name} AS FROM _recsql_demo")
                con.execute(f"COMMENT ON TABLE {name} IS '{_MARK}'")
            return load(con, ratings="reviews", users="customers", items="products")
        return load(con, ratings="reviews")


def _holds_demo(con: duckdb.DuckDBPyConnection, db: Database) -> bool:
    query = "SELECT comment FROM duckdb_tables() WHERE database_name = current_database()"
    comments = [comment for (comment,) in con.execute(query).fetchall()]
    if comments and _MARK not in comments:
        raise DatabaseError(f"{db} already holds other data: give the demo a new file")
    return bool(comments)
