import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import duckdb
import numpy as np
import pytest

from recsql.attributes import describe_columns, long_form, read_attributes, read_once
from recsql.errors import OptionError
from tests.attributes.catalogues import database


def kinds(con):
    describe_columns(con)
    return dict(con.sql("SELECT column_name, kind FROM recsql.attribute_columns").fetchall())


def held(con):
    """Each item's values, sorted and joined by +."""
    query = f"""
        SELECT coalesce(string_agg(value, '+' ORDER BY value), '')
        FROM numbered LEFT JOIN ({long_form(con, "item")}) USING (id) GROUP BY id ORDER BY id
    """
    return [values for (values,) in con.sql(query).fetchall()]


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["Red", " red ", "RED", "dark  blue"], "category", ["RED", "RED", "RED", "dark blue"]),
        (["a", "a", "?", "", None, "N/A", "none"], "category", ["a", "a", "", "", "", "", "none"]),
        ([True, False, None], "category", ["true", "false", ""]),
        (["Y", None, "Y"], "category", ["Y", "", "Y"]),
        (["02139", "02139", "10001"], "category", ["02139", "02139", "10001"]),
        ([["a", "b"], ["b", "B", None], [], None], "category", ["B+a", "B", "", ""]),
        ([[1, 2], [2, 3], [4]], "category", ["1+2", "2+3", "4"]),
        (["a|b", "b", "c|a|a"], "list", ["a+b", "b", "a+c"]),
        (["a, b", "b", "c, a"], "list", ["a+b", "b", "a+c"]),
        (["a, b", "b, c", "c, a"], "list", ["a+b", "b+c", "a+c"]),
        (["Mon;Tue;", "Tue;"], "list", ["Mon+Tue", "Tue"]),
        (["['a', 'b']", '["b"]', "[]"], "list", ["a+b", "b", ""]),
        (["Home > Pans", "Home > Beds"], "list", ["Home+Pans", "Beds+Home"]),
        (["AC/DC", "AC/DC", "Abba"], "category", ["AC/DC", "AC/DC", "Abba"]),
        (["Little, Brown", "Little, Brown", "Tor"], "category", ["Little, Brown"] * 2 + ["Tor"]),
        (
            ["Bend, OR, US", "Bend, OR, US", "Bend, TX, US", "Rome, n/a, IT"],
            "parts",
            ["Bend, OR, US+OR, US+US"] * 2 + ["Bend, TX, US+TX, US+US", "IT+Rome, n/a, IT"],
        ),
        ([20, 21, 60, 61], "number", ["20 to 21", "20 to 21", "60 to 61", "60 to 61"]),
        (["$1,200", "1200.0", "NA", "5"], "number", ["1200", "1200", "", "5"]),
        ([1.5, float("nan"), 1.5, 2.0], "number", ["1.5", "", "1.5", "2"]),
        ([Decimal("1.50"), Decimal("2.00")], "number", ["1.5", "2"]),
        ([date(2001, 2, 3), None, date(1950, 1, 1)], "date", ["2001-02-03", "", "1950-01-01"]),
        ([datetime(2001, 2, 3, 4, 5), datetime(2002, 1, 1)], "date", ["2001-02-03", "2002-01-01"]),
        (["01-Jan-1995", "4-Feb-1971"], "date", ["1995-01-01", "1971-02-04"]),
        (["02/13/2001", "03/01/2002"], "date", ["2001-02-13", "2002-03-01"]),
        (["Heat (1995)", "Fly, The (1986)", "Up"], "title_year", ["1995", "1986", ""]),
        (["Heat", "Up", "Jaws"], "label", [""] * 3),
        (["http://a.b/Heat (1995)", "http://a.b/Up (2009)"], "label", [""] * 2),
        (["ann@example.com", "ann@example.com", "bo@example.org"], "label", [""] * 3),
        (list(range(30)), "label", [""] * 30),
        (np.random.default_rng(0).random((3, 16)), "vector", [""] * 3),
        ([[0.0, 1.0] * 4, None, [1.0, 1.0] * 4], "vector", [""] * 3),
        ([[0.5, -1.0, 2.0], [0.5, 1.0, 2.0]], "vector", [""] * 2),
        ([[3, -90, 7, 0] * 4, [3, 7, -1, 0] * 4], "vector", [""] * 2),
        (["[0.5, -1, 2e-3]", "[0.5 1. 2e-3]", ""], "vector", [""] * 3),
        (["x", "X", "x"], "ignore", [""] * 3),
        ([None, "?", ""], "ignore", [""] * 3),
    ],
)
def test_how_a_column_is_read(cells, kind, expected):
    name = 'my "data"; --'
    con = database({name: cells})
    assert kinds(con) == {name: kind}
    assert held(con) == expected
    attributes = read_attributes(con, "item", "numbered")
    sizes = [0] * len(cells) if attributes is None else np.diff(attributes.indptr).tolist()
    assert sizes == [values.count("+") + 1 if values else 0 for values in expected]


@pytest.mark.parametrize(
    ("name", "distinct", "prefix", "kind"),
    [
        ("director", 70, "d", "category"),
        ("director", 90, "d", "label"),
        ("Book-Title", 70, "t", "label"),
        ("job_title", 10, "t", "category"),
        ("price", 100, "1", "number"),
        ("imdbId", 100, "1", "label"),
        ("zip_code", 70, "1", "label"),
        ("store_id", 40, "1", "category"),
    ],
)
def test_names_and_repeats_tell_labels_from_attributes(name, distinct, prefix, kind):
    assert kinds(database({name: [f"{prefix}{n % distinct}" for n in range(100)]})) == {name: kind}


def test_a_title_gives_no_year_beside_a_release_date():
    con = database({"title": ["Heat (1995)", "Up (2009)"], "released": [1995, 2009]})
    assert kinds(con) == {"title": "label", "released": "number"}


def test_one_hot_columns_are_read_like_delimited_genres():
    con = database({"Drama": [1, 0, 0, 0], "War": [1, 1, 0, 0], "Noir": [False, False, True, None]})
    assert set(kinds(con).values()) == {"one_hot"}
    assert held(con) == ["Drama+War", "War", "Noir", ""]


def test_numbers_fall_in_equal_bins_with_their_quantiles():
    attributes = read_attributes(database({"price": np.arange(1000) ** 3}), "item", "numbered")
    assert attributes.values.tolist() == np.repeat(np.arange(10), 100).tolist()
    assert attributes.position == pytest.approx(np.arange(0.05, 1, 0.1))


def test_a_long_list_keeps_its_commonest_values():
    tags = [[f"t{n}" for n in range(size)] for size in (90, 50, 50)]
    first, second, _ = held(database({"tags": tags}))
    assert first == second and first.count("+") == 49


@pytest.mark.parametrize(("length", "n_values"), [(2, 1000), (8, 512)])
def test_only_long_lists_lose_their_rare_values(length, n_values):
    tags = [[f"t{(row + n) % 1000}" for n in range(length)] for row in range(1000)]
    assert read_attributes(database({"tags": tags}), "item", "numbered").n_values == n_values


def test_arrays_follow_the_numbering_in_a_read_only_file(tmp_path):
    columns = {"colour": ["red", "blue", "red", "green"], "tags": ["b|a", None, "b", "c"]}
    with database(columns, tmp_path / "shop.duckdb") as con:
        con.execute(
            "CREATE TABLE own AS FROM (VALUES (2, 0), (9, 1), (0, 2), (1, 3)) t(id, number)"
        )
    with duckdb.connect(tmp_path / "shop.duckdb", read_only=True) as con:
        attributes = read_attributes(con, "item", "own")
        assert read_attributes(con, "user", "own") is None
        assert con.sql(long_form(con, "user")).fetchall() == []
    assert attributes.names == ["colour", "tags"]
    assert attributes.attribute_of.tolist() == [0, 0, 1, 1]
    assert attributes.indptr.tolist() == [0, 2, 2, 5, 6]
    assert attributes.values.tolist() == [1, 3, 1, 2, 3, 0]
    assert np.isnan(attributes.position).all()


@pytest.mark.parametrize("condition", ["true", "false"])
def test_no_attributes_for_objects_that_are_not_described(condition):
    con = database({"colour": ["red", "red", "blue"]})
    con.execute(f"CREATE TABLE strangers AS SELECT 7 AS id, 0 AS number WHERE {condition}")
    assert read_attributes(con, "item", "strangers") is None


def test_row_order_changes_nothing():
    con = database({"tags": ["b|a", "A", "c|B", "d"], "price": [4, 3, 2, 1]})
    before = read_attributes(con, "item", "numbered"), held(con)
    con.execute("CREATE OR REPLACE TABLE things AS FROM things ORDER BY item_id DESC")
    assert np.array_equal(read_attributes(con, "item", "numbered").values, before[0].values)
    assert held(con) == before[1]


def test_the_view_describes_each_column_once():
    con = database({"tags": ["a|b", "b|c", None, "?"]})
    describe_columns(con)
    describe_columns(con)
    assert con.sql("FROM recsql.attribute_columns").fetchall() == [
        ("item", "tags", "list", "values separated by |", 3, 0.5)
    ]


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([1, 2, 8, 9], "category", ["1", "2", "8", "9"]),
        ([1, 2, 8, 9], "ignore", [""] * 4),
        (["a|b", "a"], "category", ["a|b", "a"]),
        (["a;b", "c"], "list", ["a+b", "c"]),
        (["1", "2", "many"], "number", ["1", "2", ""]),
        (["yes", "no"], "one_hot", ["Size", ""]),
        (["no", "no"], "one_hot", ["", ""]),
    ],
)
def test_overrides(cells, kind, expected):
    con = database({"Size": cells})
    con.execute("INSERT INTO recsql.attribute_overrides VALUES ('item', 'size', ?)", [kind])
    assert kinds(con) == {"Size": kind}
    assert held(con) == expected


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (["film", "size", "label"], "side must be 'user' or 'item', not 'film'"),
        (["item", "sise", "label"], "no column 'sise'.*'size'"),
        (["item", "size", "numeric"], "kind must be one of category, .* not 'numeric'"),
        *(
            (["item", "size", kind], f"'size' can be read as {kind}")
            for kind in ("number", "date", "title_year", "one_hot", "vector")
        ),
    ],
)
def test_a_bad_override_says_what_to_mend(override, message):
    con = database({"size": ["big", "big", "small"]})
    con.execute("INSERT INTO recsql.attribute_overrides VALUES (?, ?, ?)", override)
    for action in (describe_columns, lambda con: read_attributes(con, "item", "numbered")):
        with pytest.raises(OptionError, match=message + ".*recsql.attribute_overrides"):
            action(con)


def test_describing_columns_needs_neither_numba_nor_scipy():
    code = "from recsql.attributes import describe_columns; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy"} & set(modules)


def test_a_vector_of_another_length_or_with_a_gap_is_missing():
    con = database({"embedding": [[1.0, 2.0]] * 18 + [[1.0, None], [1.0, 2.0, 3.0]]})
    describe_columns(con)
    found = con.sql("SELECT kind, distinct_values, missing_share FROM recsql.attribute_columns")
    assert found.fetchall() == [("vector", 2, pytest.approx(0.1))]


def test_a_block_reads_each_table_once():
    con = database({"colour": ["red", "red", "blue"]})
    with read_once():
        before = held(con)
        con.execute("UPDATE things SET colour = 'blue' WHERE item_id = 0")
        assert held(con) == before
    assert held(con) == ["blue", "red", "blue"]
