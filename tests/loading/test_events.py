"""The views `events` and `ratings`, over rows and settings that are given outright."""

import random
import re

import duckdb
import pytest

from recsql.runtime.sqlfiles import script
from recsql.store.event_views import create_event_views, create_rating_rows

COLUMNS = "user_id INT, item_id INT, sequence DOUBLE, quantity DOUBLE, rating DOUBLE, event TEXT"


def log_of(con, rows, **settings):
    con.execute(f"CREATE SCHEMA recsql; CREATE TABLE log ({COLUMNS})")
    con.executemany(
        "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)", [(*r, None, None)[:6] for r in rows]
    )
    create_rating_rows(con, "FROM log")
    con.execute(script("tables/log_settings"))
    named = ", ".join(f"${name} AS {name}" for name in settings)
    con.execute(f"INSERT INTO recsql.log_settings BY NAME SELECT {named}", settings)
    create_event_views(con)


def test_returns_take_units_off_the_latest_earlier_purchases(con):
    rng = random.Random(1)
    rows = [(rng.randrange(12), rng.randrange(4), n, rng.randint(-4, 5) or 1) for n in range(300)]
    kept = []
    for user, item, step, units in rows:
        for purchase in reversed(kept):
            if units < 0 and purchase[:2] == [user, item]:
                taken = min(-units, purchase[3])
                purchase[3], units = purchase[3] - taken, units + taken
        kept.append([user, item, step, max(units, 0)])
    rng.shuffle(rows)
    log_of(con, rows, clock="sequence", has_quantity=True)
    found = con.sql("SELECT user_id, item_id, step, quantity FROM recsql.events ORDER BY step")
    assert found.fetchall() == [tuple(row) for row in kept if row[3]]


def test_with_no_clock_a_return_follows_every_purchase(con):
    rows = [(1, 1, None, -1), (1, 1, None, 1), (1, 2, None, -1), (1, 2, None, 3)]
    log_of(con, [*rows, (None, 1, None, 2), (None, 1, None, -2)], has_quantity=True)
    found = con.sql("SELECT user_id, item_id, quantity FROM recsql.events ORDER BY ALL")
    assert found.fetchall() == [(1, 2, 2), (None, 1, 2)]
    assert con.sql("SELECT user_id, item_id FROM recsql.ratings").fetchall() == [(1, 2)]


def test_a_return_leaves_views_and_stars(con):
    events = [(None, "View"), (None, "buy"), (2, "review"), (None, "refund"), (None, "hide")]
    rows = [(1, 1, step, None, *event) for step, event in enumerate(events)]
    log_of(con, rows, clock="sequence", goal=["buy"], negative=["hide"], returned=["refund"])
    found = con.sql("SELECT event, kind FROM recsql.events ORDER BY step").fetchall()
    assert found == [("View", 0), ("review", 1), ("hide", -1)]


@pytest.mark.parametrize(
    ("steps_and_stars", "rating"),
    [
        ([(2, 1), (1, 5)], 1),
        ([(1, 2), (2, 1), (2, 4)], 2.5),
        ([(None, 2), (9, 5)], 2),
        ([(1, 4), (2, None)], 4),
    ],
)
def test_the_rating_of_a_repeated_pair(con, steps_and_stars, rating):
    log_of(con, [(1, 1, step, None, stars) for step, stars in steps_and_stars], clock="sequence")
    assert con.sql("SELECT rating FROM recsql.ratings").fetchall() == [(rating,)]


@pytest.mark.parametrize("view", ["events", "ratings"])
def test_a_filter_on_the_user_reaches_every_scan(view):
    with duckdb.connect() as con:
        log_of(con, [(n % 9, n % 4, n, n % 5 - 1) for n in range(40)], has_quantity=True)
        query = f"EXPLAIN (FORMAT json) FROM recsql.{view} WHERE user_id = 3"
        plan = con.sql(query).fetchall()[0][1]
    assert plan.count('"Table"') == len(re.findall(r"user_id ?= ?3", plan)) > 1
