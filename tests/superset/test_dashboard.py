import json
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request

import duckdb
import psutil
import pytest
from playwright.sync_api import expect

from tests.superset.dashboard import (  # noqa: F401
    PATIENCE_MS,
    PHONE,
    chart,
    choose,
    column,
    open_dashboard,
    open_tab,
    page_fixture,
    published,
    published_list,
)

READERS = 4
SLOW_QUERY = "SELECT predictor, sleep_ms(20000) FROM recsql.models WHERE model = 'default'"
SQL_LAB_LIMIT = 100
LIST, NOTE, RIVALS = "The user's list", "About the user", "The model beside its rivals"
# It holds the working file's write lock throughout, and publishes when it is told to.
REFIT = """
import sys, recsql
with recsql.connect(sys.argv[1]) as con:
    print("locked", flush=True)
    recsql.fit(con, predictor="item_knn", clusters=3)
    input()
    recsql.publish(con, sys.argv[2])
"""


def test_it_listens_on_loopback_alone_and_asks_for_the_password(superset):
    listening = [c.laddr.ip for c in psutil.Process(superset.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    for name in ("secret", "password"):
        assert (superset.home / name).stat().st_mode & 0o077 == 0
    with pytest.raises(HTTPError, match="401"):
        superset.fetch(f"{superset.url}/api/v1/me/")


def test_it_opens_on_the_default_model_and_titles_stay_text(page, superset):
    open_dashboard(page, superset)
    titles = published_list(superset, 1)
    assert titles[0].startswith("<i>")
    expect(column(page, LIST, 2)).to_have_text(titles)
    expect(column(page, "Status", 2)).to_have_text(["default"])
    choose(page, "model", "another")
    expect(column(page, LIST, 2)).to_have_text(published_list(superset, 1, "another"))


def test_a_late_user_stays_chosen_and_a_missing_or_stale_list_is_named(page, superset):
    open_dashboard(page, superset)
    expect(chart(page, "Status")).to_contain_text("STALE: the data of 2 user(s)")
    expect(chart(page, NOTE)).to_contain_text("as it was at the fit")
    for user, note in [("7", "STALE"), ("5000", "came after the fit"), ("9999", "no such user")]:
        choose(page, "user", user)
        expect(chart(page, NOTE)).to_contain_text(note)
    choose(page, "user", "1099")
    expect(column(page, LIST, 2)).to_have_text(published_list(superset, 1099))
    choose(page, "model", "another")
    expect(chart(page, "Status")).to_contain_text("Current")
    expect(column(page, LIST, 2)).to_have_text(published_list(superset, 1099, "another"))
    expect(column(page, LIST, 6).first).to_have_text("1099")


def test_trending_and_a_products_page_show_the_views(page, superset):
    def expected(name, view, condition):
        query = f"SELECT {name} FROM recsql.{view} WHERE model = 'default' AND {condition}"
        return published(superset, f"{query} ORDER BY rank")

    open_dashboard(page, superset)
    open_tab(page, "Trending")
    selling = expected("title", "trending_items", "rank <= 100")
    expect(column(page, "Selling now", 2)).to_have_text(selling)
    open_tab(page, "Product")
    expect(column(page, "Similar items", 2).first).to_be_visible()
    choose(page, "product", "<i>Alder Camp Stove</i> #21")
    stove = "item_id = 21 AND rank <= 10"
    together = expected("other_title", "items_bought_together", stove)
    assert together[0] == "<i>Alder Gas Canister</i>"
    expect(column(page, "Bought together", 2)).to_have_text(together)
    similar = expected("similar_title", "item_similarities", stove)
    expect(column(page, "Similar items", 2)).to_have_text(similar)


def test_quality_has_no_total_and_asks_for_a_missing_evaluation(page, superset):
    open_dashboard(page, superset)
    open_tab(page, "Quality")
    [verdict] = published(superset, "SELECT verdict FROM recsql.metrics WHERE verdict IS NOT NULL")
    expect(chart(page, "Verdict")).to_contain_text(verdict)
    expect(chart(page, RIVALS)).to_contain_text("recent best sellers")
    chart(page, "Precision against recall").locator("canvas").hover()
    tooltip = page.locator(".echarts-tooltip")
    expect(tooltip).to_contain_text("no gate")
    assert "Total" not in tooltip.inner_text() and "%" not in tooltip.inner_text()
    choose(page, "model", "another")
    expect(chart(page, RIVALS)).to_contain_text("run recsql evaluate")


def test_clearing_the_filters_shows_no_error(page, superset):
    open_dashboard(page, superset)
    expect(column(page, LIST, 2).first).to_be_visible()
    choose(page, "user", "42")
    expect(column(page, LIST, 6).first).to_have_text("42")
    page.get_by_role("button", name="Clear all").click()
    expect(column(page, LIST, 6).first).to_have_text("1")
    expect(page.get_by_text(re.compile("error|required|unable", re.I))).to_have_count(0)
    open_tab(page, "Quality")
    expect(chart(page, "Precision against recall").locator("canvas")).to_be_visible()
    expect(page.get_by_text(re.compile("error|required|unable", re.I))).to_have_count(0)


def test_a_phone_shows_a_chosen_users_items_without_scrolling_sideways(page, superset):
    open_dashboard(page, superset, PHONE)
    expect(column(page, LIST, 2)).to_have_text(published_list(superset, 1))
    choose(page, "user", "1099")
    expect(column(page, LIST, 2)).to_have_text(published_list(superset, 1099))
    for cell in (column(page, LIST, 2).first, column(page, "Status", 1)):
        box = cell.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]


def test_every_example_of_help_that_only_reads_runs_in_sql_lab(page, superset):
    _, ask = requests_like(superset, page)
    examples = published(superset, "SELECT example FROM recsql.help() WHERE example IS NOT NULL")
    failures = {}
    with duckdb.connect(superset.snapshot, read_only=True) as con:
        for example in examples:
            try:
                expected = con.execute(example).fetchall()
            except duckdb.Error:
                continue  # it writes, or needs a table or a UDF that a snapshot lacks
            try:
                with superset.fetch(ask(example), timeout=PATIENCE_MS / 1000) as response:
                    rows = json.load(response)["data"]
                # SQL Lab puts its own limit in place of a query's.
                if len(rows) < min(len(expected), SQL_LAB_LIMIT):
                    failures[example] = f"{len(rows)} rows of {len(expected)}"
            except HTTPError as error:
                failures[example] = error.read()[:300]
    assert [example for example in failures if "recsql.predict(" not in example] == [], failures
    assert any("recsql.prediction(" in example for example in examples)


def test_it_draws_through_a_refit_and_then_shows_the_new_model(page, superset):
    before = published_list(superset, 1)
    command = [sys.executable, "-c", REFIT, superset.db, superset.snapshot]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as refit:
        assert refit.stdout.readline() == b"locked\n"
        quick, ask = requests_like(superset, page)
        check_drawn(page, "bias", 5, before)

        done = threading.Event()
        with ThreadPoolExecutor(READERS + 1) as pool:
            # Its connection stays open across the publish, which would pin the old file.
            lingering = pool.submit(predictor, superset, ask(SLOW_QUERY))
            while not (is_held(superset) or lingering.done()):
                time.sleep(0.1)
            try:
                readers = [pool.submit(read, superset, quick, done) for _ in range(READERS)]
                refit.communicate(b"\n")
            finally:
                done.set()
    assert refit.returncode == 0
    assert lingering.result() in ("bias", "item_knn")
    during, after = zip(*(reader.result() for reader in readers), strict=True)
    assert set().union(*during) <= {"bias", "item_knn"}
    assert set().union(*after) == {"item_knn"}

    open_dashboard(page, superset)
    assert published_list(superset, 1) != before
    check_drawn(page, "item_knn", 3, published_list(superset, 1))
    expect(chart(page, "Status")).to_contain_text("Current")
    expect(chart(page, RIVALS)).to_contain_text("run recsql evaluate")


def check_drawn(page, predictor, clusters, titles):
    open_tab(page, "Lists")
    expect(column(page, LIST, 2)).to_have_text(titles)
    open_tab(page, "Quality")
    expect(column(page, "Model", 2)).to_have_text([predictor])
    expect(column(page, "Clusters", 1)).to_have_text([str(number) for number in range(clusters)])


def requests_like(superset, page):
    """The Model chart's request, and a maker of SQL Lab's requests in the same session."""
    open_dashboard(page, superset)
    expect(column(page, "Status", 2)).to_have_text(["default"])
    expect(column(page, LIST, 2)).to_have_count(20)  # the filters have been applied
    with page.expect_response(lambda r: "published_at" in (r.request.post_data or "")) as answer:
        open_tab(page, "Quality")
        chart(page, "Model").scroll_into_view_if_needed()
    asked = answer.value.request
    headers = asked.all_headers()
    del headers["accept-encoding"], headers["content-length"]

    def in_sql_lab(sql):
        query = json.dumps({"database_id": 1, "sql": sql, "queryLimit": SQL_LAB_LIMIT}).encode()
        return Request(f"{superset.url}/api/v1/sqllab/execute/", query, headers)

    return Request(asked.url, asked.post_data_buffer, headers), in_sql_lab


def is_held(superset):
    workers = psutil.Process(superset.pid).children()
    return any(file.path == str(superset.snapshot) for w in workers for file in w.open_files())


def predictor(superset, request):
    with superset.fetch(request, timeout=PATIENCE_MS / 1000) as response:
        answer = json.load(response)
    [row] = answer.get("result", [answer])[0]["data"]
    return row["predictor"]


def read(superset, request, done):
    """The predictors that the answers name until the publish has ended, and just after."""
    during = set()
    while not done.is_set():
        during.add(predictor(superset, request))
    return during, {predictor(superset, request) for _ in range(3)}
