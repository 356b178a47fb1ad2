"""Each public data set loads as it is published, with the counts that its publisher gives."""

import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import types
from tests.realdata import dataset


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
