"""Loads the two tables in place and fits. The model's own table is a line on what was fitted."""

import recsql


def model(dbt, session):
    dbt.ref("order_lines")  # so that dbt builds both first
    dbt.ref("catalogue")
    recsql.load(session, ratings="order_lines", items="catalogue")
    recsql.fit(session)
    return session.sql("SELECT model, fitted_at, users, items FROM recsql.models")
