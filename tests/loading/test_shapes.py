"""Matrices, baskets and blocks load with their meaning, and what could be two things is asked."""

import json

import openpyxl
import pandas as pd
import polars as pl
import pytest

from recsql.errors import InputError
from recsql.loading import load

pytestmark = pytest.mark.usefixtures("sources_only")

RATINGS = [(1, 10, 5.0), (1, 30, 3.5), (2, 20, 4.0), (3, 10, 1.0), (3, 40, 2.0), (4, 30, 5.0)]
LONG = pd.DataFrame(RATINGS, columns=["user_id", "item_id", "rating"])
PIVOT = LONG.pivot(index="user_id", columns="item_id", values="rating")
BASKETS = [
    ["milk", "rye bread"],
    ["tea"],
    ["eggs", "milk", "tea"],
    ["rye bread", "tea", "milk", "jam"],
]


def events(con, columns="user_id, item_id, rating"):
    return con.execute(f"SELECT {columns} FROM recsql.rating_rows ORDER BY ALL").fetchall()


def baskets(con):
    query = "SELECT any_value(user_id), list(item_id) FROM recsql.rating_rows GROUP BY order_id"
    found = con.execute(query + " ORDER BY order_id").fetchall()
    return [(user, sorted(items)) for user, items in found]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


MATRICES = {
    "pandas": PIVOT.to_csv(),
    "no corner": PIVOT.rename_axis(index=None).to_csv(),
    "zeros for gaps": PIVOT.fillna(0).to_csv(),
    "markers for gaps": PIVOT.to_csv(na_rep="NA", sep="\t"),
    "decimal commas": PIVOT.to_csv(sep=";", decimal=","),
    "a row per item": PIVOT.T.to_csv(),
    "three header rows": LONG.pivot(index="user_id", columns="item_id").to_csv(),
    "margins": LONG.pivot_table("rating", "user_id", "item_id", margins=True).to_csv(),
    "a frame": PIVOT,
    "a sparse frame": PIVOT.astype(pd.SparseDtype(float)),
    "a frame of two levels": LONG.pivot(index="user_id", columns="item_id"),
    "polars": pl.from_pandas(LONG).pivot("item_id", index="user_id"),
}


@pytest.mark.parametrize("form", MATRICES)
def test_a_matrix(con, write, form):
    matrix = MATRICES[form]
    report = load(con, write(matrix) if isinstance(matrix, str) else matrix)
    assert events(con) == RATINGS
    assert "a column per" in str(report)


def test_a_spreadsheets_pivot_table(con, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Sum of stars", "Column Labels"],
        ["Row Labels", "Up", "Heat", "Alien", "Grand Total"],
        ["ann", 5, None, 3, 8],
        ["bob", None, 4, None, 4],
        ["Grand Total", 5, 4, 3, 12],
    ]:
        book.active.append(row)
    book.save(tmp_path / "pivot.xlsx")
    load(con, tmp_path / "pivot.xlsx")
    assert events(con) == [("ann", "Alien", 3), ("ann", "Up", 5), ("bob", "Heat", 4)]


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("x", ""), ("True", "False")])
def test_a_matrix_of_ticks_is_purchases(con, write, yes, no):
    load(con, write(lines([["user", "a", "b", "c"], [1, yes, no, no], [2, no, yes, yes]])))
    assert events(con) == [(1, "a", None), (2, "b", None), (2, "c", None)]


def test_a_matrix_of_counts_is_quantities(con, write):
    load(con, write("user,a,b,c\n1,350,0,0\n2,0,7,0\n"))
    assert events(con, "item_id, rating, quantity") == [("a", None, 350), ("b", None, 7)]


def test_a_few_zeros_in_a_full_matrix_are_asked_about(con, write):
    path = write("user,1,2\nann,0,2\nbob,5,3\n")
    with pytest.raises(InputError, match="zero='unrated'"):
        load(con, path)
    load(con, path, zero="rating")
    assert events(con) == [("ann", 1, 0), ("ann", 2, 2), ("bob", 1, 5), ("bob", 2, 3)]


def test_a_bad_cell_of_a_matrix_is_named(con, write):
    with pytest.raises(InputError, match="line 3: 'five'"):
        load(con, write("user,a,b\n1,4,\n2,,five\n"), shape="matrix")


@pytest.mark.parametrize(
    "text",
    [
        "kunde,artikel,note,rabatt\n1,501,4,\n2,502,5,\n3,501,3,5\n",
        "user_id,age,height,weight\n1,30,180,\n2,41,165,60\n",
    ],
)
def test_a_table_with_unknown_columns_is_no_matrix(con, write, text):
    with pytest.raises(InputError, match="columns="):
        load(con, write(text))


@pytest.mark.parametrize(
    "text",
    [
        lines(BASKETS),
        "# till 4\n" + lines(BASKETS, ";"),
        lines((basket + [""] * 4)[:4] for basket in BASKETS),
        "item1,item2,item3,item4\n" + lines(BASKETS),
        "Item(s),Item 1,Item 2,Item 3,Item 4\n" + lines([len(b), *b] for b in BASKETS),
        "order_id,items\n" + lines([n, f'"{",".join(b)}"'] for n, b in enumerate(BASKETS)),
    ],
    ids=range(6),
)
def test_a_basket_per_line(con, write, text):
    load(con, write(text))
    assert baskets(con) == [(None, sorted(basket)) for basket in BASKETS]


@pytest.mark.parametrize("form", ["bare", "header", "listed", "json", "frame"])
def test_baskets_that_start_with_their_user(con, write, form):
    users = ["ann", "bob", "ann", "cy"]
    records = [{"user": user, "items": b} for user, b in zip(users, BASKETS, strict=True)]
    text = lines([record["user"], *record["items"]] for record in records)
    texts = {"bare": text, "header": "user,items\n" + text, "json": json.dumps(records)}
    texts["listed"] = lines(([r["user"], "|".join(r["items"])] for r in records), "\t")
    load(con, write(texts[form]) if form in texts else pl.DataFrame(records))
    assert baskets(con) == [(record["user"], sorted(record["items"])) for record in records]


def test_numbered_users_before_numbered_items(con, write):
    load(con, write("0 21 1 33\n1 33 21\n2 40 21 33 2\n3 21\n"))
    assert baskets(con) == [(0, [1, 21, 33]), (1, [21, 33]), (2, [2, 21, 33, 40]), (3, [21])]
    path = write("1 21 1 33\n1 33 21\n2 40 21 33 2\n5 21\n")
    with pytest.raises(InputError, match="shape='user-baskets'"):
        load(con, path, replace=True)
    load(con, path, replace=True, shape="baskets")
    assert baskets(con)[3] == (None, [5, 21])


def test_the_baskets_of_two_files_stay_apart(con, write):
    load(con, write(lines(BASKETS)))
    load(con, write(lines(reversed(BASKETS))), append=True, shape="baskets")
    assert len(baskets(con)) == 2 * len(BASKETS)


def test_ratings_with_optional_fields_are_no_baskets(con, write):
    with pytest.raises(InputError, match=r"line \d: expected"):
        load(con, write("1,2,5\n2,1,4,good\n1,3,2\n3,1,1,too long,sorry\n2,3,5,fine\n"))


def test_an_index_with_no_header_is_asked_about(con, write):
    frame = pd.DataFrame([(n % 4, n % 5 + 10, n % 3 + 1) for n in range(12)])
    with pytest.raises(InputError, match=r"line 1: .*index.*header=True"):
        load(con, write(frame.to_csv()))
    path = write(frame.to_csv(header=False))
    with pytest.raises(InputError, match=r"line 1: .*index.*'user_id': 'column2'"):
        load(con, path)
    load(con, path, columns={"user_id": "column2", "item_id": "column3", "rating": "column4"})
    assert events(con) == sorted(frame.itertuples(index=False, name=None))


def test_blocks_are_asked_about(con, write):
    path = write("10:\n1,5,2005-09-06\n3,1,2005-05-13\n20:\n2,4,2004-01-02\n")
    with pytest.raises(InputError, match=r"line 1: '10:' heads a block.*shape='item-blocks'"):
        load(con, path)
    load(con, path, shape="item-blocks")
    found = events(con, "user_id, item_id, rating, year(rated_at)")
    assert found == [(1, 10, 5, 2005), (2, 20, 4, 2004), (3, 10, 1, 2005)]
