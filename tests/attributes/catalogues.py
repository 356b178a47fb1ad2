import duckdb
import polars as pl

from recsql.runtime.sqlfiles import script


def database(columns, path=":memory:"):
    """Items numbered from 0 with these columns, and no users."""
    con = duckdb.connect(path)
    con.execute("CREATE SCHEMA recsql;" + script("tables/attributes"))
    con.from_arrow(pl.DataFrame(columns).with_row_index("item_id").to_arrow()).create("things")
    con.execute("""
        CREATE VIEW recsql.items AS FROM main.things;
        CREATE VIEW recsql.users AS SELECT 1 AS user_id WHERE false;
        CREATE VIEW numbered AS SELECT item_id AS id, item_id AS number FROM things
    """)
    return con
