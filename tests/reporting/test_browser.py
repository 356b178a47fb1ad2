from contextlib import contextmanager

from playwright.sync_api import expect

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
    "distances": ".heatmap-label",
    "training-curves": ".js-line",
}
PATIENCE_MS = 60_000


@contextmanager
def opened(browser, path):
    """The page, which must ask for nothing but itself and complain of nothing."""
    requests, complaints = [], []
    with browser.new_page() as page:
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
        hover = page.locator("#cluster-map .hovertext").text_content()
        assert HOSTILE_TITLE in hover and HOSTILE_USER in hover

        assert page.locator("img, a").count() == 0 and page.locator("script").count() == 2
        assert page.evaluate("typeof hit") == "undefined"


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
