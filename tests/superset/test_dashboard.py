import json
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

READERS = 4
SLOW_QUERY = "SELECT predictor, sleep_ms(20000) FROM recsql.models WHERE model = 'default'"
PATIENCE_MS = 120_000
# It holds the working file's write lock throughout, and publishes when it is told to.
REFIT = """
import sys, recsql
with recsql.connect(sys.argv[1]) as con:
    print("locked", flush=True)
    recsql.fit(con, predictor="item_knn", clusters=3)
    input()
    recsql.publish(con, sys.argv[2])
"""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def page(browser, superset):
    page = browser.new_page(viewport={"width": 1360, "height": 1400})
    page.set_default_timeout(PATIENCE_MS)
    # The page's first report on itself renews the session, and would undo a quicker sign-in.
    with page.expect_response(lambda response: "next=" in response.url and "log/" in response.url):
        page.goto(f"{superset.url}/login/")
    page.fill("#username", "admin")
    page.fill("#password", (superset.home / "password").read_text())
    page.keyboard.press("Enter")
    page.wait_for_url("**/superset/welcome/")
    return page


def chart(page, title):
    return page.locator(f'[data-test-chart-name="{title}"]')


def column(page, title, number):
    return chart(page, title).locator(f"tbody td:nth-child({number})")


def open_dashboard(page, superset):
    page.goto(f"{superset.url}/superset/dashboard/recsql/")


def choose(page, name, value):
    page.locator(f"input#NATIVE_FILTER-{name}").fill(value, force=True)
    page.locator(f'.ant-select-item-option[title="{value}"]').click()
    page.get_by_role("button", name="Apply").click()


def published_list(superset, user, model="default"):
    query = "SELECT title FROM recsql.recommendations WHERE model = ? AND user_id = ? ORDER BY rank"
    with duckdb.connect(superset.snapshot, read_only=True) as con:
        titles = [title for (title,) in con.execute(query, [model, user]).fetchall()]
    assert len(titles) == 20
    return titles


def check_drawn(page, predictor, clusters, titles):
    expect(column(page, "Model", 2)).to_have_text([predictor])
    expect(column(page, "The user's list", 3)).to_have_text(titles)
    expect(column(page, "Clusters", 1)).to_have_text([str(number) for number in range(clusters)])
    expect(chart(page, "Precision against recall").locator("canvas")).to_be_visible()


def test_it_listens_on_loopback_alone_and_asks_for_the_password(superset):
    listening = [c.laddr.ip for c in psutil.Process(superset.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    for name in ("secret", "password"):
        assert (superset.home / name).stat().st_mode & 0o077 == 0
    with pytest.raises(HTTPError, match="401"):
        superset.fetch(f"{superset.url}/api/v1/me/")


def test_the_filters_choose_the_list_and_titles_stay_text(page, superset):
    open_dashboard(page, superset)
    titles = published_list(superset, 1)
    assert titles[0].startswith("<i>")
    check_drawn(page, "bias", 5, titles)
    expect(column(page, "The model beside its controls", 2)).to_have_count(6)

    choose(page, "user", "42")
    check_drawn(page, "bias", 5, published_list(superset, 42))
    choose(page, "model", "second")
    expect(column(page, "Model", 2)).to_have_text(["cmf"])


def test_it_draws_through_a_refit_and_then_shows_the_new_model(page, superset):
    before = published_list(superset, 1)
    command = [sys.executable, "-c", REFIT, superset.db, superset.snapshot]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as refit:
        assert refit.stdout.readline() == b"locked\n"
        with page.expect_request(lambda r: "published_at" in (r.post_data or "")) as asked:
            open_dashboard(page, superset)
        check_drawn(page, "bias", 5, before)

        quick, slow = requests_like(superset, asked.value)
        published = threading.Event()
        with ThreadPoolExecutor(READERS + 1) as pool:
            # Its connection stays open across the publish, which would pin the old file.
            lingering = pool.submit(predictor, superset, slow)
            while not (is_held(superset) or lingering.done()):
                time.sleep(0.1)
            try:
                readers = [pool.submit(read, superset, quick, published) for _ in range(READERS)]
                refit.communicate(b"\n")
            finally:
                published.set()
    assert refit.returncode == 0
    assert lingering.result() in ("bias", "item_knn")
    during, after = zip(*(reader.result() for reader in readers), strict=True)
    assert set().union(*during) <= {"bias", "item_knn"}
    assert set().union(*after) == {"item_knn"}

    open_dashboard(page, superset)
    assert published_list(superset, 1) != before
    check_drawn(page, "item_knn", 3, published_list(superset, 1))


def requests_like(superset, model_chart):
    """The Model chart's request, and a slow query in the same session."""
    headers = model_chart.all_headers()
    del headers["accept-encoding"], headers["content-length"]
    query = json.dumps({"database_id": 1, "sql": SLOW_QUERY}).encode()
    return (
        Request(model_chart.url, model_chart.post_data_buffer, headers),
        Request(f"{superset.url}/api/v1/sqllab/execute/", query, headers),
    )


def is_held(superset):
    workers = psutil.Process(superset.pid).children()
    return any(file.path == str(superset.snapshot) for w in workers for file in w.open_files())


def predictor(superset, request):
    with superset.fetch(request, timeout=PATIENCE_MS / 1000) as response:
        answer = json.load(response)
    [row] = answer.get("result", [answer])[0]["data"]
    return row["predictor"]


def read(superset, request, published):
    """The predictors that the answers name until the publish has ended, and just after."""
    during = set()
    while not published.is_set():
        during.add(predictor(superset, request))
    return during, {predictor(superset, request) for _ in range(3)}
