from datetime import datetime

import pytest

from recsql.errors import InputError, OptionError
from recsql.loading import load
from tests.loading.reading import rows, table, types

pytestmark = pytest.mark.usefixtures("sources_only")

HEADER = "user_id,item_id,rating\n"
ODD_IDS = ["007", "1e5", "1.10", "#1", "034545104X", "0b5f4a8e-6f0c-4c2e-9d57-3f1f4c1f9a10"]
ODD_IDS += ["+7", "0x7", "1_0", "7.0", "99999999999999999999"]


@pytest.mark.parametrize("odd", ODD_IDS)
def test_an_odd_id_after_30000_plain_ones_is_kept(con, write, odd):
    load(con, write(HEADER + "7,7,1\n" * 30_000 + f"{odd},{odd},3.5\n"))
    assert set(rows(con)) == {("7", "7", 1), (odd, odd, 3.5)}


def test_odd_ids_stay_distinct_from_the_first_row(con, write):
    ids = ["#1", "7", "NA", "null", *ODD_IDS]
    load(con, write("".join(f"{id},1,3\n" for id in ids)))
    assert rows(con) == [(id, 1, 3) for id in ids]
    assert types(con, "rating_rows")["item_id"] == "BIGINT"


def test_ids_that_look_alike_are_pointed_out(con, write):
    report = load(con, write(HEADER + "ann,1.0,3\nANN,2.0,4\n"))
    assert report.users == 2
    assert "'ANN' and 'ann'" in str(report)


def test_ids_in_wide_digits_are_pointed_out(con, write):
    assert "kept as different ids" in str(load(con, write(HEADER + "7,1,3\n\uff17,1,4\n")))


def test_ids_that_a_spreadsheet_rounded_are_refused(con, write):
    with pytest.raises(InputError, match=r"line 3: a spreadsheet rounded the id '5\.06E\+12'"):
        load(con, write(HEADER + "1,71053,3\n1,5.06E+12,4\n"))


@pytest.mark.parametrize("blank", ["", "NULL"])
def test_rows_without_an_id_are_left_out_only_on_request(con, write, blank):
    path = write(f"{HEADER}1,1,3\n{blank},2,4\n2,2,5\n")
    with pytest.raises(InputError, match=r"line 3.*skip_blank_ids"):
        load(con, path)
    assert "1 row(s) with no id" in str(load(con, path, skip_blank_ids=True))
    assert rows(con) == [(1, 1, 3), (2, 2, 5)]


def test_rows_without_a_rating_are_left_out_and_counted(con, write):
    report = load(con, write(HEADER + "1,1,\n1,2,n/a\n1,3,inf\n1,4,NaN\n1,5,2\n"))
    assert table(con, "rating_log") == [(1, 5, 2)]
    assert "4 row(s) with no rating" in str(report)


@pytest.mark.parametrize(
    ("text", "latest"),
    [
        (HEADER + "a,x,5\na,y,3\na,x,1\n", 3),
        ("user,item,rating,date\na,x,5,2024-02-01\na,y,3,2024-01-01\na,x,1,2024-01-01\n", 5),
    ],
)
def test_the_latest_repeat_counts_or_else_their_mean(con, write, text, latest):
    report = load(con, write(text), items=write("id,tag\nx,p\nx,q\n", "items.csv"))
    assert (report.ratings, report.repeats) == (2, 1)
    joined = "SELECT rating FROM recsql.ratings JOIN recsql.items USING (item_id)"
    assert con.execute(joined).fetchall() == [(latest,)]


@pytest.mark.parametrize("scale", [[0, 0, 0, 1, 2], [0.5, 4], [-10, 0, 0, 0, 9.125, 10]])
def test_scales_are_kept(con, write, scale):
    report = load(con, write(HEADER + "".join(f"1,{n},{r}\n" for n, r in enumerate(scale))))
    assert rows(con, "rating") == [(rating,) for rating in scale]
    assert report.scale == (scale[0], scale[-1])


def test_mostly_zeros_is_ambiguous(con, write):
    path = write(HEADER + "1,1,0\n1,2,0\n1,3,0\n1,4,8\n1,5,10\n")
    with pytest.raises(InputError, match=r"60%.*zero='unrated'.*zero='rating'"):
        load(con, path)
    assert load(con, path, zero="rating").ratings == 5
    assert load(con, path, zero="unrated", replace=True).ratings == 2
    assert load(con, write(HEADER + "2,1,0\n2,2,7\n"), append=True).ratings == 3


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1,2,881250949\n1,3,891717742\n", "column3"),
        (HEADER + "1,2,881250949000\n", "rating"),
        (HEADER + "1,2,2024-01-02\n", "rating"),
    ],
)
def test_timestamps_are_not_ratings(con, write, text, column):
    with pytest.raises(InputError, match=f"column '{column}'"):
        load(con, write(text))


@pytest.mark.parametrize(
    "header",
    ["userId,movieId,rating", "User-ID,ISBN,Book-Rating", "customer,Product ID,Stars"],
)
def test_usual_headers(con, write, header):
    load(con, write(header + "\n1,2,3\n"))
    assert rows(con) == [(1, 2, 3)]


def test_unusual_headers_are_listed_and_can_be_named(con, write):
    path = write("Note,Kunde,Artikel\n3,1,2\n4,1,5\n")
    with pytest.raises(InputError, match=r"'Note', 'Kunde', 'Artikel'.*columns=\{'user_id'"):
        load(con, path)
    columns = {"user_id": "kunde", "item_id": "Artikel"}
    with pytest.raises(InputError, match=r"columns=\{'rating': 'Note'\}"):
        load(con, path, columns=columns)
    with pytest.raises(InputError, match="names 'Nota' as rating"):
        load(con, path, columns=columns | {"rating": "Nota"})
    load(con, path, columns=columns | {"rating": "Note"})
    assert rows(con) == [(1, 2, 3), (1, 5, 4)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("customer,sku,quantity\na,x,2\na,y,1\n", {}),
        ("a,x\na,y\n", {"header": False}),
        ("x,9,a\ny,8,a\n", {"columns": {"user_id": "column3", "rating": None, "rated_at": None}}),
    ],
)
def test_purchases_have_no_rating(con, write, text, options):
    assert load(con, write(text), **options).scale is None
    assert rows(con) == [("a", "x", None), ("a", "y", None)]


DAY, MOMENT = datetime(2024, 1, 31), datetime(2024, 1, 31, 18, 30)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, DAY) for text in ["2024-01-31", "2024/1/31", "20240131", "45322", "31.01.24"]),
        *((text, DAY) for text in ["31/01/2024", "1/31/2024", "31-Jan-2024", "January 31, 2024"]),
        *((text, MOMENT) for text in ["1706725800", "1706725800000", "1706725800000000000"]),
        *((text, MOMENT) for text in ["2024-01-31 18:30", "2024-01-31T18:30:00.000Z"]),
        *((text, MOMENT) for text in ["2024-01-31T20:30:00+02:00", "2024-01-31 13:30:00 -0500"]),
        *((text, MOMENT) for text in ["2024-01-31 18:30:00 UTC", "1/31/2024 6:30 PM"]),
    ],
)
def test_dates(con, write, text, expected):
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    load(con, write(f"user;item;rating;date\n1;2;3;{text}\n1;3;3;\n"))
    assert rows(con, "rated_at") == [(expected,), (None,)]


def test_dates_that_read_both_ways_need_the_option(con, write):
    path = write("user,item,rating,date\n1,1,3,01/01/2024\n1,2,3,01/02/2024\n")
    with pytest.raises(InputError, match=r"line 3: '01/02/2024'.*dates='day-first'"):
        load(con, path)
    assert load(con, path, dates="day-first").period == ("2024-01-01", "2024-02-01")
    assert load(con, path, dates="month-first", replace=True).period[1] == "2024-01-02"


def test_stored_ratings_change_only_when_asked(con, write):
    load(con, write(HEADER + "1,1,5\n"))
    more = write("user,item,rating,date\n007,1,2,2024-01-31\n1,1,4,\n", "more.csv")
    with pytest.raises(InputError, match="append=True or replace=True"):
        load(con, more)
    load(con, more, append=True)
    assert rows(con) == [("1", 1, 5), ("007", 1, 2), ("1", 1, 4)]
    assert table(con, "ratings") == [("007", 1, 2, DAY), ("1", 1, 4.5, None)]
    with pytest.raises(InputError, match="timestamps"):
        load(con, write(HEADER + "1,2,881250949\n"), replace=True)
    assert len(rows(con)) == 3
    load(con, write(HEADER + "9,9,1\n"), replace=True)
    assert rows(con) == [(9, 9, 1)]


def test_inserted_rows_show_at_once_and_are_protected(con, write):
    load(con, items=write("id,title\n1,Up\n"))
    con.execute("INSERT INTO recsql.rating_log VALUES (1, 1, 4), (NULL, 1, 4), (2, 1, 'nan')")
    assert rows(con) == [(1, 1, 4)]
    with pytest.raises(InputError, match="already has ratings"):
        load(con, write(HEADER + "1,2,3\n"))


@pytest.mark.parametrize(
    "options",
    [
        {"append": True, "replace": True},
        {"zero": "maybe"},
        {"encoding": "klingon"},
        {"columns": {"usr": "a"}},
        {"apend": True},
        {"scale": (5, 1)},
        {"unrated": ["none"]},
        {"goal": "a", "negative": "a"},
        {"catalogue": True},
    ],
)
def test_bad_options(con, write, options):
    with pytest.raises(OptionError, match=next(iter(options))):
        load(con, write(HEADER + "1,2,3\n"), **options)
