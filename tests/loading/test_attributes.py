from datetime import date, datetime
from itertools import permutations

import polars as pl
import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import rows, table, types

pytestmark = pytest.mark.usefixtures("sources_only")


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("age", ["34", "?", "NA", "#DIV/0!"], [34, None, None, None]),
        ("price", ["1,234.5", "2"], [1234.5, 2.0]),
        ("price", ["1.234,5", "1\xa0000,25"], [1234.5, 1000.25]),
        ("price", ["$1,234.50", "$2"], [1234.5, 2.0]),
        ("length", ["90 min", "121 min"], [90.0, 121.0]),
        ("length", ["90 min", "2 h"], ["90 min", "2 h"]),
        ("in_stock", ["TRUE", "false", ""], [True, False, None]),
        ("released", ["01-Jan-1995", "4-Feb-1971"], [date(1995, 1, 1), date(1971, 2, 4)]),
        ("released", ["45322"], [date(2024, 1, 31)]),
        ("seen", ["2024-01-31 18:30"], [datetime(2024, 1, 31, 18, 30)]),
        ("area", ["02134", "90210"], ["02134", "90210"]),
        ("zip", ["90210"], ["90210"]),
        ("serial", ["12345678901234567890123"], ["12345678901234567890123"]),
        ("country", ["NA", "none", "NULL", "?"], ["NA", "none", None, None]),
        ("city", ["Ko\u0308ln", "San\xa0Jose"], ["Köln", "San Jose"]),
        ("title", ["1917", "300"], ["1917", "300"]),
    ],
)
def test_columns_of_text_files_are_typed(con, write, name, cells, expected):
    load(con, items=write(f"id;{name}\n" + "".join(f"{n};{c}\n" for n, c in enumerate(cells))))
    found = [value for _, value in table(con, "items")]
    assert found == expected
    assert list(map(type, found)) == list(map(type, expected))


@pytest.mark.parametrize("number", ["1,234", "1.234"])
def test_a_number_that_reads_both_ways_needs_the_option(con, write, number):
    path = write(f"id;price\n1;{number}\n")
    with pytest.raises(InputError, match=r"line 2.*decimal='point' or decimal='comma'"):
        load(con, items=path)
    load(con, items=path, decimal="comma")
    assert table(con, "items") == [(1, 1.234 if "," in number else 1234)]


def test_a_stray_word_among_numbers_is_pointed_out(con, write):
    report = load(con, users=write("id,age\n1,30\n2,about 40\n3,50\n"))
    assert "line 3: 'about 40' is unlike the rest, so column 'age' is text" in str(report)


def test_side_tables_become_lists(con, write):
    main = write("placeID,name,kind\n1,Taco,bar\n1,Taco,bar\n2,Wok,inn\n", "places.csv")
    side = pl.DataFrame({"placeID": [1, 1, 1, 3], "kind": ["thai", "cafe", "thai", "pub"]})
    load(con, items=[side, main])
    assert list(types(con, "items")) == ["item_id", "name", "kind", "kind_2"]
    assert table(con, "items") == [
        (1, "Taco", "bar", ["cafe", "thai"]),
        (2, "Wok", "inn", None),
        (3, None, None, ["pub"]),
    ]
    assert table(con, "item_titles") == [(1, "Taco"), (2, "Wok")]


def test_json_lists_stay_lists(con, write):
    load(con, items=write('{"id": 1, "tags": ["a", "b"]}\n{"id": 2, "year": 1999}\n'))
    assert table(con, "items") == [(1, ["a", "b"], None), (2, None, 1999)]


def test_the_title_can_be_named_and_stays_text(con, write):
    path = write('id,name,"my ""data""; --"\n1,a,<script>\n2,b,=1+1\n2,b,=1+1\n')
    load(con, items=path, columns={"title": 'my "data"; --'})
    assert table(con, "item_titles") == [(1, "<script>"), (2, "=1+1")]


@pytest.mark.parametrize("order", list(permutations(["ratings", "users", "items"])), ids="-".join)
def test_any_order_of_loading_gives_the_same_views(con, write, order):
    sources = {
        "ratings": write("user,item,rating\n1,7,5\n2,8,3\n", "r.csv"),
        "users": write("user,age\n1,30\n", "u.csv"),
        "items": write("item,title\n7,Up\n007,Bond\n", "i.csv"),
    }
    for role in order:
        report = load(con, **{role: sources[role]})
    con.execute("INSERT INTO recsql.rating_log VALUES (3, '007', 4)")
    assert rows(con) == [(1, "7", 5), (2, "8", 3), (3, "007", 4)]
    assert table(con, "users") == [(1, 30)]
    assert table(con, "item_titles") == [("007", "Bond"), ("7", "Up")]
    assert [part.rated_without for part in report.attributes.values()] == [1, 1]


@pytest.mark.parametrize(
    ("text", "id_column"),
    [
        ("name,id,account_id\nann,1,9\n", "id"),
        ("id,Kunde\n9,1\n", "Kunde"),
        (",userId,age\n0,1,30\n", "userId"),
        ("1,reader,30\n", "column1"),
    ],
)
def test_the_id_column(con, write, text, id_column):
    load(con, pl.DataFrame({"kunde": [1], "item": [2]}), columns={"user_id": "kunde"})
    assert load(con, users=write(text)).attributes["users"].id_column == id_column
    assert [row[0] for row in table(con, "users")] == [1]


def test_a_value_is_not_taken_for_a_header(con, write):
    with pytest.raises(InputError, match="'ref', 'kind' is known to be item_id"):
        load(con, items=write("ref,kind\na1,book\na2,film\n"))


def test_append_updates_by_id_and_a_plain_load_replaces(con, write):
    load(con, items=write("id,title,year,tag\n1,Up,2009,a\n1,Up,2009,b\n2,Heat,1995,c\n"))
    load(con, items=write("id,year,tag,price\n2,,d,5\nx,,e,6\n"), append=True)
    assert table(con, "items") == [
        ("1", "Up", 2009, ["a", "b"], None),
        ("2", "Heat", 1995, ["d"], 5),
        ("x", None, None, ["e"], 6),
    ]
    assert len(table(con, "item_titles")) == 2
    assert "replaced the items" in str(load(con, items=write("id,year\n3,2000\n")))
    assert (table(con, "items"), table(con, "item_titles")) == ([(3, 2000)], [])


def test_an_id_that_is_listed_twice_keeps_its_numbers(con, write):
    report = load(con, items=write("id,price,tag_id\n1,5.5,7\n1,6.5,8\n1,9,8\n2,3,7\n"))
    assert table(con, "items") == [(1, 6.5, [7, 8]), (2, 3, [7])]
    assert "median 'price'" in str(report)


@pytest.mark.parametrize("kind", [pl.List(pl.Float32), pl.Array(pl.Float32, 3)])
def test_tags_and_vectors_load_whole(con, kind):
    vectors = pl.Series([[0.5, 0.5, -1], [2, 1, 0], [2, 1, 1]], dtype=kind)
    items = pl.DataFrame({"id": [1, 2, 2], "tags": [["a", "b"], ["c"], ["d"]], "vector": vectors})
    for append in (False, True):
        load(con, items=items, append=append)
        found = [(id, tags, list(vector)) for id, tags, vector in table(con, "items")]
        assert found == [(1, ["a", "b"], [0.5, 0.5, -1]), (2, ["c", "d"], [2, 1, 0])]


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 1, "v": [0.5, 0.5, -1], "tags": ["[a.b]"]}\n',
        'id,v,tags\n1,"[0.5, 0.5, -1]",[a.b]\n',
    ],
)
def test_a_vector_in_text_is_numbers(con, write, text):
    load(con, items=write(text))
    assert table(con, "items")[0][1] == [0.5, 0.5, -1]
    assert types(con, "items")["tags"].startswith("VARCHAR")
