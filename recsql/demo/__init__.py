"""A synthetic shop to try recsql on."""

from duckdb import DuckDBPyConnection as Connection

from recsql.demo.shop import make_shop
from recsql.errors import DatabaseError
from recsql.loading import LoadReport, load
from recsql.runtime.sqlfiles import script
from recsql.store import database
from recsql.store.database import Database

_MARK = "synthetic, made by recsql demo"


def load_shop(db: Database) -> LoadReport:
    """Make the tables orders, reviews, customers and products, and load them in place.

    A database that holds an earlier demo is used as it is. One with other tables is refused.
    """
    with database.writing(db, create=True) as con:
        if made := _tables_of_demo(con, db):
            return load(con, ratings="order_lines" if "orders" in made else "reviews")
        for name, frame in make_shop()._asdict().items():
            con.from_arrow(frame.to_arrow()).create(name)
            con.execute(f"COMMENT ON TABLE {name} IS '{_MARK}'")
        con.execute(script("queries/demo/order_lines"))
        return load(con, ratings="order_lines", users="customers", items="products")


def _tables_of_demo(con: Connection, db: Database) -> list[str]:
    tables = con.execute(script("queries/demo/tables")).fetchall()
    made = [name for name, comment in tables if comment == _MARK]
    if tables and not made:
        raise DatabaseError(f"{db} already holds other data: give the demo a new file")
    return made
