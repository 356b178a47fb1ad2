"""The kernel that stores everyone's lists and the SQL that serves one give the very same rows."""

import duckdb
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.logs import described, everything
from tests.stockcli import VERSIONS, run_sql

STORED = "SELECT * EXCLUDE (model) FROM recsql.recommendations ORDER BY user_id, rank"


def fitted(db, log, **options):
    recsql.load(db, log, items=described(), catalogue=True)
    recsql.fit(db, **options)
    return db


@pytest.mark.parametrize("rated", [False, True])
@pytest.mark.parametrize(("seed", "clock"), [(0, "rated_at"), (1, "sequence"), (2, None)])
def test_stored_lists_equal_live_ones(seed, clock, rated):
    options = {"predictor": "bias"} if rated else {}
    log = everything(seed, clock, rated)
    n = 20 if rated else 205  # the first leaves candidates out, and the second reaches new items
    con = fitted(duckdb.connect(), log, include_rated=seed != 1, stored=n, **options)
    live = con.sql("FROM recsql.recommend_many('recsql.ratings', n := ?)", params=[n]).pl()
    assert ("new item" in live["reason"]) != rated
    assert_frame_equal(con.sql(STORED).pl(), live, check_exact=True)
    assert con.sql("FROM recsql.stale_users").fetchall() == []


def test_row_order_and_threads_change_nothing():
    log = everything(3, "rated_at", False, users=150, events=6000)
    shuffled = log.sample(fraction=1, shuffle=True, seed=1)
    one, other = (
        fitted(duckdb.connect(), log, threads=1),
        fitted(duckdb.connect(), shuffled, threads=2),
    )
    assert_frame_equal(one.sql(STORED).pl(), other.sql(STORED).pl(), check_exact=True)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_stock_cli_gives_the_stored_list(tmp_path, version):
    path = fitted(tmp_path / "log.duckdb", everything(4, "rated_at", True), predictor="bias")
    lists = [
        run_sql(version, path, f"SELECT item_id, reason FROM recsql.{macro}(7, n := 20)")
        for macro in ("recommend", "stored_list")
    ]
    assert len(lists[0]) == 20 and lists[0] == lists[1]
