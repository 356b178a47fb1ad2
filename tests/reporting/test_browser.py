from contextlib import contextmanager
from itertools import combinations

import pytest
from playwright.sync_api import expect

import recsql
from recsql.demo.shop import make_shop
from recsql.reporting import report
from tests.generated import BASE, frame
from tests.reporting.browser import browser_fixture  # noqa: F401
from tests.reporting.shops import (  # noqa: F401
    ALL_CHARTS,
    HOSTILE_TITLE,
    HOSTILE_USER,
    MODEL,
    fitted,
    shop_fixture,
)

MARKS = {
    "heat-map": ".hm image",
    "frontier": ".js-line",
    "cluster-map": ".point",
    "distances": ".hm image",
    "training-curves": ".js-line",
}
PATIENCE_MS = 60_000
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextmanager
def opened(browser, path, **device):
    """The page, which must ask for nothing but itself and complain of nothing."""
    requests, complaints = [], []
    with browser.new_page(**device) as page:
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append((message.type, message.text)))
        page.on("pageerror", lambda error: complaints.append(("error", error.message)))
        page.goto(path.as_uri())
        yield page
    assert requests == [path.as_uri()]
    assert [text for kind, text in complaints if kind == "error"] == []


def check_drawn(page, names):
    expect(page.locator(".chart")).to_have_count(len(names), timeout=PATIENCE_MS)
    for name in names:
        expect(page.locator(f"#{name} {MARKS[name]}").first).to_be_visible(timeout=PATIENCE_MS)


def test_every_chart_is_drawn_and_hostile_text_stays_text(browser, shop, tmp_path):
    with opened(browser, report(shop, tmp_path / "out.html", MODEL).path) as page:
        check_drawn(page, ALL_CHARTS)
        assert page.title() == f"recsql report: {MODEL}"
        assert "kind: <img src=x onerror=hit=1" in page.inner_text("#clusters")
        for text in (HOSTILE_TITLE, HOSTILE_USER):
            assert text in page.inner_text("#lists")

        page.locator("#cluster-map .point").first.hover(force=True)
        hover = page.locator("#cluster-map + .tip").inner_text()
        assert HOSTILE_TITLE in hover and HOSTILE_USER in hover

        assert page.locator("img, a").count() == 0 and page.locator("script").count() == 2
        assert page.evaluate("typeof hit") == "undefined"


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    """On 1,100 users in 16 clusters, under both floors, and with thresholds off the grid."""
    shop = make_shop(1100)
    with recsql.connect() as con:
        reviews = shop.reviews.filter(shop.reviews["product_id"] % 3 == 0)
        recsql.load(con, ratings=reviews, items=shop.products, users=shop.customers)
        recsql.fit(con, predictor="cmf", factors=4, clusters=16, min_precision=0.7, min_recall=0.3)
        con.execute("UPDATE recsql.thresholds SET alpha = 3.777, beta = 3.333")
        path = report(con, tmp_path_factory.mktemp("phone") / "out.html").path
    with opened(browser, path, **PHONE) as page:
        check_drawn(page, ALL_CHARTS)
        yield page


def boxes(page, selector):
    script = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    return page.locator(selector).evaluate_all(script)


def test_on_a_phone_nothing_runs_off_the_screen_or_covers_a_chart(phone):
    assert max(box["right"] for box in boxes(phone, "body, td, .bar, svg text")) <= 390
    assert phone.locator(".modebar-btn").count() == 0
    labels = boxes(phone, "#cluster-map .annotation")
    assert len(labels) > 3
    for a, b in combinations(labels, 2):
        across = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert across or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_a_tap_at_either_edge_shows_the_whole_tooltip(phone):
    phone.locator("#cluster-map").evaluate("chart => chart.scrollIntoView({block: 'center'})")
    points, tip = boxes(phone, "#cluster-map .point"), phone.locator("#cluster-map + .tip")
    texts = set()
    for edge in (min, max):
        point = edge(points, key=lambda box: box["x"])
        phone.touchscreen.tap(point["x"] + 3, point["y"] + 3)
        expect(tip).to_contain_text("cluster")
        expect(tip).not_to_have_text(texts.pop() if texts else "")
        texts.add(tip.inner_text())
        [box] = boxes(phone, "#cluster-map + .tip")
        assert box["left"] >= 0 and box["right"] <= 390 and box["top"] >= 0 and box["height"] > 0


@pytest.mark.parametrize("name", ["heat-map", "cluster-map"])
def test_a_swipe_over_a_chart_scrolls_the_page(phone, name):
    chart = phone.locator(f"#{name}")
    chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    ranges = "chart => [chart._fullLayout.xaxis.range, chart._fullLayout.yaxis.range]"
    before, top = chart.evaluate(ranges), phone.evaluate("scrollY")
    touch = phone.context.new_cdp_session(phone)
    for kind, y in [("Start", 350), ("Move", 400), ("Move", 450), ("Move", 500), ("End", None)]:
        points = [{"x": 200, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    for _ in range(100):
        if phone.evaluate("scrollY") < top - 50:
            break
        phone.wait_for_timeout(100)
    assert phone.evaluate("scrollY") < top - 50 and chart.evaluate(ranges) == before


def test_both_floors_and_edited_thresholds_are_marked(phone):
    drawn = phone.locator("#frontier").text_content()
    for mark in ("precision floor 0.7", "recall floor 0.3", "nearest to those in use"):
        assert mark in drawn
    assert phone.locator("#frontier .scatterlayer .point").count() == 1
    assert phone.locator("#heat-map .scatterlayer .point").count() == 1


def test_eight_ratings_draw_what_they_can(browser, tmp_path):
    with fitted(frame(BASE), predictor="bias") as con:
        path = report(con, tmp_path / "out.html").path
    with opened(browser, path) as page:
        check_drawn(page, {"cluster-map", "distances"})


def test_a_notebook_shows_the_page_in_a_frame_of_its_own(browser, shop, tmp_path):
    shown, notebook = report(shop, model=MODEL), tmp_path / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8>{shown._repr_html_()}", encoding="utf-8")
    with opened(browser, notebook) as page:
        frame = page.frame_locator("iframe")
        check_drawn(frame, ALL_CHARTS)
        assert frame.locator("h1").inner_text() == shown.verdict == repr(shown)
        assert page.evaluate("typeof Plotly") == "undefined"
