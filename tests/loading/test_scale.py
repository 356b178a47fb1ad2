"""The rating scale, and values that are no ratings."""

import polars as pl
import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import rows, table

pytestmark = pytest.mark.usefixtures("sources_only")

STARS = [1, 2, 3, 3, 4, 4, 4, 5, 5, 3] * 30
TENS = [1, 3, 5, 6, 7, 7, 8, 8, 9, 10] * 30


def rated(values):
    return pl.DataFrame({"rating": values}, {"rating": pl.Float64}).with_columns(
        user=pl.row_index() % 7, item=pl.row_index()
    )


@pytest.mark.parametrize(
    ("values", "scale", "strays"),
    [
        ([*STARS, 50], (1, 5), "1 rating(s) of 50"),
        ([*STARS, 50, 99, -1], (1, 5), "3 rating(s) of -1, 50, 99"),
        ([*STARS * 4, 7], (1, 5), "1 rating(s) of 7"),
        ([2, 3, 4, 5], (1, 5), None),
        ([3, 6, 9], (1, 10), None),
        ([*TENS, 0], (0, 10), None),
        ([-2, -1, 0, 1, 2], (-2, 2), None),
        ([-1, 1], (-1, 1), None),
        ([20, 40, 60, 80, 100], (20, 100), None),
        (list(range(101)), (0, 100), None),
    ],
    ids=range(10),
)
def test_the_scale_is_found_and_strays_are_named(con, values, scale, strays):
    report = load(con, rated(values))
    assert con.sql("SELECT low, high FROM recsql.log_settings").fetchall() == [scale]
    assert report.rows == sum(scale[0] <= value <= scale[1] for value in values)
    assert strays in report.notes[0] if strays else not report.notes


@pytest.mark.parametrize(
    ("values", "marker", "asked"),
    [(TENS, -1, r"unrated=\[-1\]"), (STARS, 99, r"unrated=\[99\]"), (STARS, 0, "zero='unrated'")],
    ids=["-1", "99", "0"],
)
def test_a_marker_in_a_fifth_of_the_rows_is_asked_about(con, values, marker, asked):
    frame = rated(values + [marker] * 75)
    with pytest.raises(InputError, match=f"20% .*{asked}"):
        load(con, frame)
    assert load(con, frame, unrated=marker).ratings == 300
    assert load(con, frame, append=True).rows == 600
    assert load(con, frame, scale=(-1, 99), replace=True).ratings == 375


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("values", "options", "left_out", "kept"),
    [
        (STARS, {}, 6, 4.5),
        ([3, 4], {}, 50, 5),
        (STARS, {"scale": (1, 10)}, 11, 10),
        ([0, 0, 3], {"zero": "unrated"}, 0, 2),
    ],
    ids=range(4),
)
def test_an_insert_is_judged_like_a_loaded_row(con, in_place, values, options, left_out, kept):
    con.from_arrow(rated(values).select("user", "item", "rating").to_arrow()).create("stars")
    target = load(con, "stars" if in_place else rated(values), **options).insert_into
    con.execute(f"INSERT INTO {target} VALUES (9, 1, {left_out}), (9, 2, {kept})")
    assert [row for row in rows(con) if row[0] == 9] == [(9, 2, kept)]


def test_ratings_that_are_all_1_are_purchases(con):
    report = load(con, rated([1] * 9))
    assert (report.scale, report.rows, set(rows(con, "rating"))) == (None, 9, {(None,)})
    assert load(con, rated([1, 5]), append=True).unrated == 9
    assert load(con, rated([1] * 9), scale=(1, 5), replace=True).unrated == 0


def test_stars_and_purchases_make_one_log(con, write):
    load(con, write("user,item,date\n1,1,2024-02-01\n1,2,2024-02-01\n"))
    report = load(con, write("user,item,stars,date\n1,1,5,2024-01-01\n"), append=True)
    assert "Events: 3 by 1 users of 2 items, 1 rated on a scale of 1 to 5" in str(report)
    assert [row[:3] for row in table(con, "ratings")] == [(1, 1, 5), (1, 2, None)]


def test_many_blank_ratings_are_purchases_unless_they_fill_a_matrix(con):
    assert load(con, rated([5, 3, None] * 30)).unrated == 30
    assert load(con, rated([5, 3, None] * 30), blank="skip", replace=True).rows == 60
    melted = rated([5, 3, None] * 30).with_columns(
        user=pl.row_index() // 9, item=pl.row_index() % 9
    )
    assert load(con, melted, replace=True).rows == 60
