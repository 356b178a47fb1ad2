import errno
import json
import os
import re
import subprocess
import sys
from html import unescape

import duckdb
import pytest

import recsql
from recsql.demo.shop import make_shop
from recsql.reporting import contents, report
from recsql.reporting.comparison import figure
from tests.generated import BASE, frame
from tests.reporting.shops import ALL_CHARTS, MODEL, fitted, ratings, shop_fixture  # noqa: F401


def charts(page):
    return json.loads(re.search(r"\ndraw\((\{.*\})\);", page.html)[1])


def words(page):
    body = page.html[page.html.index("<body>") : page.html.index("<script>")]
    return unescape(" ".join(re.sub(r"<[^>]*>", "", body).split()))


@pytest.mark.parametrize(
    ("predictor", "has_curve"),
    [("bayes_cmf", True), ("cmf", True), ("item_knn", False), ("user_knn", False)],
)
def test_every_predictor_is_evaluated_and_drawn(predictor, has_curve):
    with fitted(ratings(), predictor=predictor) as con:
        page = report(con)
        assert con.sql("SELECT split FROM recsql.metrics").fetchall() == [("tuning",)]
    assert "popularity" in words(page) and "Tested on a random split" in words(page)
    assert set(charts(page)) == ALL_CHARTS - (set() if has_curve else {"training-curves"})


def test_purchases_have_lists_and_clusters_but_no_gate():
    with fitted(ratings().drop("rating")) as con:
        page = report(con)
    assert set(charts(page)) == {"cluster-map"}
    assert "best sellers" in page.verdict
    assert not re.search("RMSE|gate|rating|liked", words(page).partition("Fitted with")[0])


def test_a_shops_report_opens_with_the_backtest():
    with fitted(make_shop(200).orders, include_rated=True) as con:
        recsql.evaluate(con, cutoff="2025-10-01")
        rows = con.sql("FROM recsql.metrics WHERE split = 'time'").pl().to_dicts()
        opening = words(report(con)).partition("Every measure")[0]
    assert "up to 2025-10-01" in opening
    rows = {row["method"]: row for row in rows}
    assert f"For {rows['model']['hit_rate']:.0%} of them" in opening
    new, _, repeats = opening.partition("New items nDCG")[2].partition("Repeats nDCG")
    for method in ("model", "recent best sellers", "own history"):
        assert f"{method} {figure(rows[method]['ndcg_new'])}" in new
        assert f"{method} {figure(rows[method]['ndcg_repeat'])}" in repeats


@pytest.mark.parametrize("rows", [frame(BASE), frame(BASE)[:1]])
def test_a_handful_of_ratings_gives_a_report_but_no_verdict(rows):
    with fitted(rows) as con:
        page = report(con)
    assert re.search("too little data to judge|could not be judged", page.verdict)
    assert "too few ratings to tune" in words(page)
    assert "The mean distance" not in words(page)


def test_the_figures_and_lists_are_the_stored_ones(shop):
    with duckdb.connect(shop, read_only=True) as con:
        page = report(con, model=MODEL)
        [(ndcg,)] = con.sql(
            "SELECT max(ndcg) FROM recsql.metrics WHERE method = 'model'"
        ).fetchall()
        [(best,)] = con.sql("SELECT max(f1) FROM recsql.grid").fetchall()
        user, listed = re.search(r"User (.*?) cluster \d(.*?)User ", words(page)).groups()
        expected = []
        for item in recsql.recommend(con, user, 5, MODEL)["item_id"]:
            expected += [item, *recsql.explain(con, user, item, 2, MODEL)["because_item_id"]]
    assert f"is {ndcg:.3f} for the model" in words(page)
    assert max(charts(page)["heat-map"]["data"][0]["z"]) == best
    assert re.findall(r"#(\d+)", listed) == [str(item) for item in expected]


def test_every_stored_evaluation_is_shown_and_the_ordinary_one_leads():
    with fitted(ratings(), predictor="bias") as con:
        recsql.evaluate(con)
        recsql.evaluate(con, split="new_users", metrics="rmse")
        recsql.evaluate(con, split="kfold", folds=2, controls=False, metrics="rmse")
        con.execute("UPDATE recsql.model_evaluations SET lead = -0.5 WHERE method = 'popularity'")
        page = report(con)
    assert page.verdict.startswith("The all-time best sellers beat the model.")
    assert re.findall("Tested on ([a-z -]+):", words(page)) == ["a random split", "new users"]


def test_changes_since_the_fit_are_named():
    with fitted(frame(BASE), predictor="bias") as con:
        assert "since the fit" not in words(report(con))
        con.execute("UPDATE recsql.thresholds SET alpha = 4.75")
        recsql.load(con, ratings=frame(BASE).head(1).with_columns(rating=1), append=True)
        text = words(report(con))
    assert "data has changed since the fit" in text
    assert "thresholds have been changed" in text and "α = 4.75" in text


def test_a_snapshot_that_a_dashboard_holds_is_only_read(tmp_path):
    with fitted(ratings(), predictor="bias") as con:
        snapshot = recsql.publish(con, tmp_path / "snapshot.duckdb")
    snapshot.chmod(0o444)
    before, out = snapshot.read_bytes(), tmp_path / "out.html"
    with duckdb.connect(snapshot, read_only=True):
        command = [sys.executable, "-m", "recsql", "report", snapshot, "-o", out]
        done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "") and f"Wrote {out}" in done.stderr
    assert "A snapshot keeps no attributes" in out.read_text(encoding="utf-8")
    assert snapshot.read_bytes() == before


def test_the_map_is_a_sample_of_the_largest_clusters(shop, monkeypatch):
    monkeypatch.setattr(contents, "MOST_MAPPED_USERS", 30)
    monkeypatch.setattr(contents, "MOST_CLUSTERS", 2)
    page = report(shop, model=MODEL)
    sizes = [len(trace["x"]) for trace in charts(page)["cluster-map"]["data"]]
    assert len(sizes) == 2 and sum(sizes) == 30
    assert "The largest 2 of 3 clusters" in words(page)
    assert len(page.html) < 6_000_000


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("shop.html", "the database itself"),
        ("link.html", "the database itself"),
        ("shop.html.wal", "ends in .html"),
        ("ratings.csv", "ends in .html"),
        ("folder.html", "ends in .html"),
        ("missing/out.html", "does not exist"),
    ],
)
def test_it_replaces_nothing_but_a_page(shop, tmp_path, output, message):
    db = tmp_path / "shop.html"
    db.write_bytes(shop.read_bytes())
    (tmp_path / "link.html").symlink_to(db)
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(recsql.RecsqlError, match=message):
        report(db, tmp_path / output)
    assert db.read_bytes() == shop.read_bytes()
    assert len(list(tmp_path.iterdir())) == 3


def test_a_failed_write_leaves_the_earlier_report(shop, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    out = tmp_path / "out.html"
    out.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(recsql.RecsqlError, match="disk is full"):
        report(shop, out, MODEL)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_erased_users_ratings_are_not_handed_out():
    with fitted(frame(BASE), predictor="bias") as con:
        recsql.erase_user(con, frame(BASE)[0, 0])
        with pytest.raises(recsql.RecsqlError, match="fit that model again"):
            report(con)


def test_an_unknown_model_is_named(shop):
    with pytest.raises(recsql.RecsqlError, match="no model is named 'other'"):
        report(shop, model="other")


@pytest.mark.parametrize("missing", ["plotly", "jinja2"])
def test_without_the_extra_one_line_says_how_to_install_it(shop, tmp_path, missing):
    program = f"import sys; sys.modules[{missing!r}] = None; from recsql.cli import main; main()"
    command = [sys.executable, "-c", program, "report", shop, "-o", tmp_path / "out.html"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "pip install '.[report]'" in done.stderr
