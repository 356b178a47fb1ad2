"""Reading back what a load stored."""


def rows(con, columns="user_id, item_id, rating"):
    return con.execute(f"SELECT {columns} FROM recsql.rating_rows").fetchall()


def table(con, view):
    return con.execute(f"FROM recsql.{view} ORDER BY ALL").fetchall()


def types(con, view):
    return {row[0]: row[1] for row in con.execute(f"DESCRIBE recsql.{view}").fetchall()}
