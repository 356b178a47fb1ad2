"""Driving the dashboard in a browser."""

import duckdb
import pytest
from playwright.sync_api import expect

PATIENCE_MS = 120_000
DESKTOP, PHONE = {"width": 1360, "height": 1400}, {"width": 390, "height": 844}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module", name="page")
def page_fixture(browser, superset):
    page = browser.new_page(viewport=DESKTOP)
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


def open_dashboard(page, superset, viewport=DESKTOP):
    page.set_viewport_size(viewport)
    page.goto(f"{superset.url}/superset/dashboard/recsql/")


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose(page, name, value):
    """On a narrow screen, the filters are in a menu."""
    menu, box = (
        page.get_by_role("button", name="More filters"),
        page.locator(f"input#NATIVE_FILTER-{name}"),
    )
    if page.viewport_size == PHONE:
        menu.click()
    box.click(force=True)
    # Superset drops a search that is typed while the list opens.
    expect(page.locator(".ant-select-item-option:visible").first).to_be_visible()
    box.press_sequentially(value, delay=50)
    page.locator(f'.ant-select-item-option[title="{value}"]:visible').click()
    page.get_by_role("button", name="Apply").click()


def published(superset, query, *arguments):
    with duckdb.connect(superset.snapshot, read_only=True) as con:
        values = [value for (value,) in con.execute(query, arguments).fetchall()]
    assert values
    return values


def published_list(superset, user, model="default"):
    query = "SELECT title FROM recsql.recommendations WHERE model = ? AND user_id = ? ORDER BY rank"
    return published(superset, query, model, user)
