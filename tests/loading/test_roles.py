"""A column is taken for a role only when its name and its values agree."""

import polars as pl
import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import rows, table

pytestmark = pytest.mark.usefixtures("sources_only")

ROW = pl.int_range(120)
USER, ITEM, STARS = ROW // 10, ROW % 13, ROW * 7 % 5 + 1


def log(**columns):
    return pl.select(user=USER, item=ITEM, **columns)


def words(*values):
    return (ROW % len(values)).replace_strict(dict(enumerate(values)))


@pytest.mark.parametrize(
    ("columns", "taken"),
    [
        ({"rating": ITEM / 4 + 1.1, "user_rating": STARS}, {"rating": "user_rating"}),
        ({"average_rating": ITEM / 4, "ratings_count": ITEM}, {}),
        ({"score": STARS}, {"rating": "score"}),
        ({"qty": STARS, "fraud_score": ROW / 120, "rate": ITEM * 3.3}, {"quantity": "qty"}),
        ({"age": USER + 20, "size": ITEM}, {}),
        ({"Action": ITEM % 2}, {}),
        ({"Name": "#" + (ROW // 5).cast(str)}, {"order_id": "Name"}),
        (
            {"t_dat": pl.date(2024, 1, ROW % 7 + 1), "ship_on": pl.date(2000, 1, USER + 1)},
            {"rated_at": "t_dat"},
        ),
        ({"plays": ROW**2}, {"quantity": "plays"}),
        ({"views": ITEM * 1000}, {}),
        ({"weight": ROW**2, "price": ITEM}, {}),
        ({"order_no": ROW // 5, "tax": STARS}, {"order_id": "order_no"}),
        (
            {"order_id": ROW // 5, "order_number": ROW // 5 % 2},
            {"order_id": "order_id", "sequence": "order_number"},
        ),
        ({"order": ROW}, {"sequence": "order"}),
        ({"type": words("view", "Add To Cart", "buy")}, {"event": "type"}),
        ({"type": words("book", "film")}, {}),
        ({"rating": words("up", "down")}, {"event": "rating"}),
        ({"description": "The " + ITEM.cast(str)}, {"title": "description"}),
        (
            {"stars": STARS, "title": "Review " + ROW.cast(str), "name": USER.cast(str)},
            {"rating": "stars"},
        ),
    ],
    ids=lambda value: "-".join(value),
)
def test_a_file_with_one_sensible_reading_loads(con, columns, taken):
    assert load(con, log(**columns)).columns == {"user_id": "user", "item_id": "item", **taken}


@pytest.mark.parametrize(
    ("columns", "asked", "answer"),
    [
        ({"fraud_score": ROW / 120}, "'fraud_score' may be the rating", {"rating": None}),
        ({"qty": STARS, "rate": STARS}, "'rate' may be the rating", {"rating": "rate"}),
        ({"qty": STARS, "rating": ITEM / 4}, "'rating' may be the rating", {"rating": None}),
        ({"rating": STARS, "my_rating": 6 - STARS}, "'rating', 'my_rating'", {"rating": "rating"}),
        ({"weight": STARS}, "the quantity or the rating", {"quantity": "weight"}),
        ({"amount": STARS - 2}, "'amount' may be the quantity", {"quantity": "amount"}),
        ({"time": ROW}, "the sequence or the quantity", {"sequence": "time"}),
        ({"opinion": words("like", "dislike")}, "may be the event", {"event": "opinion"}),
        ({"score": 2 ** (ROW % 15)}, "like a count", {"quantity": "score"}),
    ],
    ids=range(9),
)
def test_two_plausible_readings_are_asked_about(con, columns, asked, answer):
    with pytest.raises(InputError, match=asked) as error:
        load(con, log(**columns))
    assert f"columns={answer}" in str(error.value)
    assert load(con, log(**columns), columns=answer).columns.items() >= {
        (role, name) for role, name in answer.items() if name
    }


def test_a_variant_and_its_parent_are_asked_about_unless_they_agree(con):
    with pytest.raises(InputError, match="'asin', 'parent_asin' could each be item_id"):
        load(con, pl.select(user=USER, asin=ITEM, parent_asin=ITEM // 2))
    assert load(con, pl.select(user=USER, asin=ITEM, parent_asin=ITEM)).items == 13


def test_the_number_of_an_order_line_is_not_the_item(con):
    report = load(con, pl.select(user=USER, item_id=ROW, product_id=ITEM))
    assert report.columns["item_id"] == "product_id"


@pytest.mark.parametrize(("product", "reviewer"), [("B{:09}", "A{:012}"), ("x{}y", "k{}z")])
def test_products_before_reviewers_with_no_header_are_asked_about(con, write, product, reviewer):
    lines = (f"{product.format(n // 20)},{reviewer.format(n % 70)},4.0\n" for n in range(200))
    path = write("".join(lines))
    swapped = {"user_id": "column2", "item_id": "column1"}
    with pytest.raises(InputError) as error:
        load(con, path)
    assert f"columns={swapped}" in str(error.value)
    assert load(con, path, columns=swapped).users == 70


@pytest.mark.parametrize(
    ("text", "role"),
    [("u1,p2,view\nu1,p3,buy\n", "event"), ("1,2,2024-01-31\n", "rated_at")],
)
def test_a_third_column_with_no_header_goes_by_its_values(con, write, text, role):
    assert load(con, write(text), header=False).columns[role] == "column3"


def test_headers_with_types(con, write):
    load(con, write("user_id:token\titem_id:token\trating:float\ttimestamp:float\n1\t2\t3\t9e8\n"))
    assert rows(con, "user_id, item_id, rating, year(rated_at)") == [(1, 2, 3, 1998)]


@pytest.mark.parametrize(
    ("column", "values", "options", "kinds"),
    [
        ("event", ["like", "dislike"], {}, [1, -1]),
        ("thumbs", [True, False], {}, [1, -1]),
        ("thumbs_up", [1, -1], {}, [1, -1]),
        ("event", ["View", "add-to-cart", "PURCHASE", "like"], {}, [0, 0, 1, 0]),
        ("event", ["view", "click"], {}, [1, 1]),
        ("event", ["view", "cart", "buy"], {"goal": ["Cart", "buy"]}, [0, 1, 1]),
        (
            "action",
            ["kauf", "meh", "blick", "hide"],
            {"goal": "kauf", "negative": "meh"},
            [1, -1, 0, -1],
        ),
        ("behavior_type", [1, 4], {"goal": 4}, [0, 1]),
        ("order_status", ["Delivered", "cancelled"], {}, [1, 0]),
    ],
    ids=range(9),
)
def test_kinds_of_event(con, column, values, options, kinds):
    load(con, pl.DataFrame({"user": 1, "item": range(len(values)), column: values}), **options)
    assert con.sql("SELECT list(kind ORDER BY item_id) FROM recsql.events").fetchall() == [(kinds,)]


@pytest.mark.parametrize("options", [{}, {"goal": "kuaf"}])
def test_unusual_events_are_listed(con, options):
    with pytest.raises(InputError, match=r"'blick', 'kauf'"):
        load(con, log(event=words("kauf", "blick")), **options)


def test_an_option_about_a_missing_column_is_refused(con):
    with pytest.raises(InputError, match="goal needs a column of events"):
        load(con, log(), goal="buy")


def test_an_event_that_is_quoted_stays_text(con):
    load(con, log(event=words("it's'); --", "@kind")), goal="it's'); --")
    assert con.sql("SELECT sum(kind) FROM recsql.events").fetchall() == [(60,)]


def test_a_visit_is_a_user_where_there_is_no_other(con, write):
    load(con, write("session_id,item_id\ns1,4\n"))
    assert table(con, "rating_log") == [("s1", 4)]
