"""Each public data set loads as it is published, with the counts that its publisher gives."""

import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import types
from tests.realdata import dataset

pytestmark = pytest.mark.usefixtures("sources_only")


@pytest.mark.parametrize(
    ("name", "ratings", "scale", "described", "title"),
    [
        ("ml-100k", 100_000, (1, 5), {"users": 943, "items": 1682}, "Misérables, Les (1995)"),
        ("ml-1m", 1_000_209, (1, 5), {"users": 6040, "items": 3883}, "Misérables, Les (1995)"),
        ("movietweetings-100k", 100_000, (0, 10), {"items": 10_506}, "The Bank (1915)"),
        ("uci-restaurant", 1161, (0, 2), {"users": 138, "items": 938}, "puesto de tacos"),
    ],
)
def test_sets_with_attributes(con, name, ratings, scale, described, title):
    report = load(con, dataset(name))
    assert (report.ratings, report.scale) == (ratings, scale)
    assert {role: part.rows for role, part in report.attributes.items()} == described
    assert not any(part.rated_without for part in report.attributes.values())
    assert con.execute("FROM recsql.item_titles WHERE title = ?", [title]).fetchall()


def test_filmtrust(con):
    report = load(con, dataset("filmtrust"))
    assert (report.ratings, report.repeats, report.scale) == (35_494, 3, (0.5, 4))


def test_book_crossing(con):
    folder = dataset("book-crossing")
    with pytest.raises(InputError, match="zero="):
        load(con, folder / "BX-Book-Ratings.csv")
    report = load(con, folder, zero="unrated")
    assert (report.scale, report.attributes["users"].rows) == ((1, 10), 278_858)
    assert types(con, "users") == {"user_id": "BIGINT", "Location": "VARCHAR", "Age": "BIGINT"}
    title = "SELECT title FROM recsql.item_titles WHERE item_id = '0006379702'"
    assert con.execute(title).fetchall() == [('My "Star Trek" Memories',)]


def test_online_retail_loads_with_no_option(con):
    report = load(con, dataset("online-retail") / "online-retail.csv.gz")
    counts = (report.rows, report.users, report.guests, report.orders, report.returns)
    assert counts == (541_909, 4372, 135_080, 25_900, 10_624)
    title = "SELECT title FROM recsql.item_titles WHERE item_id = '85123A'"
    assert con.execute(title).fetchall() == [("WHITE HANGING HEART T-LIGHT HOLDER",)]
    # The shop's largest order line, of 80,995 units, was sent back minutes later.
    assert not con.execute("FROM recsql.events WHERE item_id = '23843'").fetchall()


@pytest.mark.parametrize(
    ("name", "file", "role", "kinds"),
    [
        ("taobao", "events.parquet", "event", {1: 211_022, 0: 193_747}),
        ("ta-feng", "events.parquet", "sequence", {1: 571_933}),
        ("beauty", "events.parquet", "sequence", {1: 198_502}),
        ("diginetica", "events.parquet", "sequence", {1: 906_140}),
        ("lastfm-plays", "user_artists.dat", "quantity", {1: 92_834}),
    ],
)
def test_logs_load_with_their_meaning(con, name, file, role, kinds):
    report = load(con, dataset(name) / file)
    assert list(report.columns) == ["user_id", "item_id", role]
    assert (report.scale, report.clock) == (None, role if role == "sequence" else None)
    assert dict(con.sql("SELECT kind, count(*) FROM recsql.events GROUP BY 1").fetchall()) == kinds


def test_play_counts_with_no_header_are_not_ratings(con, write):
    path = write((dataset("lastfm-plays") / "user_artists.dat").read_text().partition("\n")[2])
    with pytest.raises(InputError, match=r"352,698.*columns=\{'quantity': 'column3'\}"):
        load(con, path)
    assert load(con, path, columns={"quantity": "column3"}).rows == 92_834
