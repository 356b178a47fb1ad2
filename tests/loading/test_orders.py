"""Order lines: guests, returns, titles, ids, time and the catalogue."""

import io
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import UUID

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import recsql
from recsql.cli.load import load as load_command
from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import rows, table, types

pytestmark = pytest.mark.usefixtures("sources_only")

EXPORT = """\
InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID
A1,85A,Red mug,6,2024-01-30 08:26,2.55,17850
A1,71B,Lantern,1,2024-01-30 08:26,3.39,17850
A2,85A,Red mug,2,2024-01-30 15:00,2.55,
A3,85A,damaged,1,2024-01-31 09:00,2.55,12583
C4,85A,Red mug,-4,2024-01-31 10:00,2.55,17850
C4,71B,Lantern,-1,2024-01-31 10:00,3.39,17850
"""
EVENTS = [
    (17850, "85A", datetime(2024, 1, 30, 8, 26), "A1", 2),
    (None, "85A", datetime(2024, 1, 30, 15), "A2", 2),
    (12583, "85A", datetime(2024, 1, 31, 9), "A3", 1),
]
FRAME = pd.read_csv(io.StringIO(EXPORT), parse_dates=["InvoiceDate"])
WHEN = FRAME["InvoiceDate"].dt
TYPED = {
    "plain": EXPORT,
    "pandas": FRAME.to_csv(),
    "german": FRAME.to_csv(sep=";", decimal=",", index=False, date_format="%d.%m.%Y %H:%M"),
    "json": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "reversed": FRAME[::-1].to_csv(index=False),
    "guest": EXPORT.replace(",\n", ",Guest\n"),
    "null": EXPORT.replace(",\n", ",NULL\n"),
    "brackets": EXPORT.replace("-4,", "(4),").replace(",-1,", ",1-,"),
    "first line only": EXPORT.replace("1,2024-01-30 08:26,3.39,17850", "1,,3.39,"),
    "date and time": FRAME.assign(InvoiceDate=WHEN.date, Time=WHEN.strftime("%I:%M %p")).to_csv(),
    "return as event": FRAME.assign(
        Type=FRAME["Quantity"].lt(0).map({True: "Refund", False: "Sale"}),
        Quantity=FRAME["Quantity"].abs(),
    ).to_csv(),
}


def events(con):
    columns = "user_id, item_id, rated_at, order_id, quantity"
    return con.sql(f"SELECT {columns} FROM recsql.events ORDER BY step").fetchall()


@pytest.mark.parametrize("form", [*TYPED, "frame", "parquet", "xlsx", "table"])
def test_an_export_gives_the_same_events_however_it_is_saved(con, write, tmp_path, form):
    source = tmp_path / f"orders.{form}"
    if form in TYPED:
        source = write(TYPED[form], "orders.json" if form == "json" else "orders.csv")
    elif form == "parquet":
        FRAME.to_parquet(source)
    elif form == "xlsx":
        FRAME.to_excel(source, index=False)
    else:
        con.from_df(FRAME).create("orders")
        source = "orders" if form == "table" else FRAME
    report = load(con, source)
    assert events(con) == EVENTS
    assert types(con, "events")["user_id"] == "BIGINT"
    assert (
        table(con, "item_titles") == table(con, "items") == [("71B", "Lantern"), ("85A", "Red mug")]
    )
    counts = (report.users, report.guests, report.orders, report.returns, report.cancelled)
    assert counts == (2, 1, 4, 2, 1)


def test_inserted_guests_and_returns_count_at_once(con, write):
    load(con, write(EXPORT))
    con.execute("""
        INSERT INTO recsql.rating_log VALUES
            (12583, '85A', now(), 'C5', -1), (NULL, 'new', now(), 'A6', 1),
            (NULL, '71B', now(), NULL, 1)
    """)
    assert [row[:2] for row in events(con)] == [(17850, "85A"), (None, "85A"), (None, "new")]


def test_an_inserted_event_counts_by_its_usual_meaning(con, write):
    load(con, write("user,item,event\n1,1,view\n1,2,buy\n"))
    con.execute("INSERT INTO recsql.rating_log VALUES (1, 3, 'Dislike'), (1, 4, 'purchase')")
    kinds = con.sql("SELECT list(kind ORDER BY item_id) FROM recsql.events").fetchall()
    assert kinds == [([0, 1, -1, 1],)]


def test_orders_alone_are_all_guests_and_later_customers_join_them(con, write):
    assert load(con, write("order_id,sku\n1,a\n1,b\n")).guests == 2
    report = load(con, write("order,email,sku,qty\nx,a@b.c,a,2\nx,a@b.c,c,1\n"), append=True)
    assert (report.guests, report.users, report.orders) == (2, 1, 2)


def test_a_line_with_no_customer_and_no_order_is_named_and_nothing_is_kept(con, write):
    load(con, write(EXPORT))
    with pytest.raises(InputError, match="line 8: column 'CustomerID' has no id"):
        load(con, write(EXPORT + ",85A,Red mug,1,2024-02-01 10:00,2.55,\n"), append=True)
    with pytest.raises(InputError, match="line 5: 'one' in column 'Quantity' is not a quantity"):
        load(con, write(EXPORT.replace("damaged,1", "damaged,one")), replace=True)
    assert events(con) == EVENTS


def test_a_customer_0_with_most_of_the_orders_is_asked_about(con):
    orders = pl.select(order_id=pl.int_range(40)).with_columns(
        customer=(pl.col("order_id") - 29).clip(0), sku=1
    )
    with pytest.raises(InputError, match="guest='0'"):
        load(con, orders)
    assert load(con, orders, guest=0).guests == 30
    assert load(con, orders, guest="none", replace=True).guests == 0


def test_erasing_a_customer_of_a_table_keeps_the_guests(con):
    con.from_df(FRAME).create("orders")
    load(con, "orders")
    con.execute("CREATE TABLE recsql.erased_users AS SELECT '12583' AS user_id")
    load(con, "orders")
    assert events(con) == EVENTS[:2]


def test_titles_come_from_the_items_and_else_from_the_log(con, write):
    load(con, write(EXPORT), items=write("sku,name\n85A,Mug\n", "items.csv"))
    load(con, write("customer,sku,description\n1,9,Bowl\n"), append=True)
    assert table(con, "item_titles") == [("71B", "Lantern"), ("85A", "Mug"), ("9", "Bowl")]
    load(con, write("customer,sku\n1,71B\n"), replace=True)
    assert table(con, "item_titles") == [("85A", "Mug")]


def test_a_customer_with_and_without_a_point_is_one(con, write, tmp_path):
    first, second = write("user,item\n17850.0,1\n", "1.csv"), write("user,item\n17850,2\n", "2.csv")
    assert load(con, f"{tmp_path}/*.csv").users == 1
    load(con, first, replace=True)
    assert load(con, second, append=True).users == 1


def test_ids_that_are_stored_with_a_point_stay_so(con, write):
    load(con, pl.DataFrame({"user": ["17850.0"], "item": [1]}))
    load(con, write("user,item\n17850.0,2\n17850,3\n"), append=True)
    assert set(rows(con, "user_id")) == {("17850.0",)}


@pytest.mark.parametrize(
    ("kind", "id"),
    [
        ("UUID", UUID(int=7)),
        ("UBIGINT", 2**64 - 1),
        ("HUGEINT", 2**100 + 1),
        ("DECIMAL(30, 2)", Decimal("12345678901234567890.25")),
        ("BLOB", b"\xff\x00'"),
    ],
)
def test_ids_of_any_type(con, kind, id):
    for name in ("TABLE kept", "TEMP TABLE copied"):
        con.execute(f"CREATE {name} (order_id {kind}, user_id {kind}, item_id {kind}, qty INT)")
        con.execute(f"INSERT INTO {name.split()[-1]} VALUES ($1, $1, $1, 2)", [id])
    con.execute("CREATE TABLE things AS SELECT item_id, 'Up' AS title FROM kept")
    for source, how in (("kept", {}), ("copied", {"replace": True}), ("copied", {"append": True})):
        load(con, source, items=None if how else "things", **how)
        assert table(con, "ratings") == [(id, id, None, None)]
        assert table(con, "item_titles") == [(id, "Up")]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
@pytest.mark.parametrize("stored", ["in UTC", "in Tokyo time", "in place"])
def test_an_insert_with_now_is_the_latest(con, zone, stored):
    con.execute(f"SET TimeZone = '{zone}'")
    earlier = datetime.now(UTC) - timedelta(hours=1)
    written = earlier.replace(tzinfo=None) + timedelta(hours=9 * (stored == "in Tokyo time"))
    source = pl.DataFrame({"user": [1], "item": 1, "rating": 5, "date": written})
    if stored == "in place":
        con.execute("CREATE TABLE t AS SELECT 1 user, 1 item, 5 rating, ? AS date", [earlier])
        source = "t"
    target = load(con, source).insert_into
    con.execute(f"INSERT INTO {target} VALUES (1, 1, 2, now())")
    con.execute("SET TimeZone = 'Pacific/Auckland'")
    assert rows(con, "rated_at")[0] == (written,)
    assert con.sql("SELECT rating FROM recsql.ratings").fetchall() == [(2,)]


@pytest.mark.parametrize("clock", [None, "sequence", "timestamp"])
def test_row_order_is_no_clock(con, clock):
    con.execute(
        "CREATE TABLE t AS FROM (VALUES (1, 1, 1, 2), (1, 1, 5, 1)) v(user, item, stars, n)"
    )
    step = f", n AS {clock}" if clock else ""
    con.execute(f"CREATE VIEW v AS SELECT user, item, stars{step} FROM t")
    report = load(con, "v")
    assert table(con, "ratings")[0][2] == (1 if clock else 3)
    assert "INSERT" not in str(report)
    assert ("their mean" in str(report)) == (clock is None)


def test_lists_keep_to_items_that_cover_the_recent_events(con):
    step = pl.int_range(5000)
    log = pl.select(user=step % 50, item=step % 10 + (step >= 3000) * 10, sequence=step)

    def catalogue(first, last, **options):
        report = load(con, items=pl.select(item=pl.int_range(first, last)), **options)
        assert con.sql("SELECT catalogue FROM recsql.log_settings").fetchall() == [
            (report.catalogue,)
        ]
        return report.catalogue

    assert not load(con, log).catalogue
    assert not catalogue(0, 18)
    assert catalogue(10, 19)
    assert catalogue(10, 18)  # a best seller was withdrawn
    assert not catalogue(0, 10)
    assert catalogue(0, 10, catalogue=True)
    assert catalogue(0, 5)
    assert "lists hold other items too" in str(load(con, catalogue=False))


def test_the_shell_takes_the_options_that_are_lists(write, tmp_path):
    path = write("user,item,stars,action\n1,1,-1,a\n1,2,,b\n1,3,,c\n1,4,,d\n1,5,4,a\n1,6,99,a\n")
    options = "--goal a --goal b --negative c --unrated -1,99 --scale 1,10"
    db = tmp_path / "shop.duckdb"
    done = CliRunner().invoke(load_command, [str(db), "--ratings", str(path), *options.split()])
    assert done.exit_code == 0, done.output
    with recsql.connect(db) as con:
        found = con.sql("SELECT kind, rating FROM recsql.events ORDER BY item_id").fetchall()
        assert con.sql("SELECT high FROM recsql.log_settings").fetchall() == [(10,)]
    assert found == [(1, None), (1, None), (-1, None), (0, None), (1, 4), (1, None)]
