"""docs/sql-only.md, run as it is written."""

import re

import pytest

from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401
from tests.stockcli import CHECKOUT, VERSIONS, run_script, run_sql

PAGE = (CHECKOUT / "docs" / "sql-only.md").read_text(encoding="utf-8")
FROM_CSV, WHAT_IF = (
    "".join(re.findall(r"```sql\n(.*?)```", part, re.DOTALL)) for part in PAGE.split("## What if")
)


@pytest.mark.parametrize("version", VERSIONS)
def test_from_a_csv_file_to_a_list(version, tmp_path):
    db = tmp_path / "cafe.duckdb"
    _, pearson, [error], [f1], [best], [floored], listed = run_script(version, db, FROM_CSV, False)
    [(spread,)] = run_sql(version, db, "SELECT stddev_pop(rating) FROM held_out;")
    rated = run_sql(version, db, "SELECT item_id FROM ratings WHERE user_id = 7;")
    assert len(pearson) == 5
    assert error["rmse"] < spread
    assert best["f1"] == f1["gate"] > f1["no_gate"]
    assert floored["precision"] >= 0.8
    assert [row["item_id"] for row in listed] == ["chai", "waffle", "toastie"]
    assert not {(row["item_id"],) for row in listed} & set(rated)


@pytest.mark.parametrize("version", VERSIONS)
def test_what_if_thresholds(version, own_shop):
    plain = "FROM recsql.recommend(42, n := 5);"
    before = run_script(version, own_shop, plain)[0]
    called, cell, updated, changed = run_script(version, own_shop, WHAT_IF, read_only=False)
    assert len(called) == len(updated) == 5
    assert called != before
    assert all(row["predicted_rating"] >= 3.5 for row in called if row["reason"] != "fill")
    assert len(cell) == 1
    assert [row["model"] for row in changed if row["thresholds_changed"] in (True, "true")] == [
        "default"
    ]
    assert run_script(version, own_shop, plain)[0] == before
