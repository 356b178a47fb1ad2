"""A shop's jobs and rules, each against a count made outside recsql."""

import gzip
import json
import shutil
from collections import Counter

import duckdb
import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

import recsql
from recsql.cli import commands
from recsql.stages import sales
from tests.serving.orders import (
    BAG,
    BATTERY,
    CRAZE,
    ITEMS,
    LINES,
    NEW,
    ODDITY,
    TORCH,
    pair_counts,
    store_fixture,  # noqa: F401
)
from tests.stockcli import CHECKOUT, VERSIONS, run_script

USER = LINES.drop_nulls().group_by("user_id").len().sort("len", "user_id")["user_id"][-1]
CANDIDATES = [(USER, item) for item in range(3, 30)]
QUESTIONS = {
    "recommend": lambda db, **options: recsql.recommend(db, 5, **options),
    "basket": lambda db, **options: recsql.recommend_basket(db, [TORCH], **options),
    "buy_again": lambda db, **options: recsql.buy_again(db, USER, **options),
    "trending": recsql.trending,
    "bought_together": lambda db, **options: recsql.bought_together(db, TORCH, **options),
    "rerank": lambda db, n=99, **rules: recsql.rerank(db, CANDIDATES, **rules).sort("rank")[:n],
}


@pytest.fixture(scope="module")
def con(store):
    with duckdb.connect(store, read_only=True) as con:
        yield con


def items(rows):
    return rows["item_id"].to_list()


def test_bought_together_counts_orders_with_those_of_guests(con):
    found = recsql.bought_together(con, TORCH, n=99)
    expected = pair_counts(LINES, TORCH)
    assert_frame_equal(found[expected.columns], expected, check_row_order=False)
    assert found["rank"].to_list() == list(range(1, len(found) + 1))


def test_neither_a_best_seller_nor_a_pair_seen_twice_is_on_top(con):
    found = recsql.bought_together(con, TORCH, n=99)
    assert items(found.top_k(1, by="orders")) == [BAG]
    assert found.filter(item_id=ODDITY)["lift"][0] == found["lift"].max()
    assert items(found)[0] == BATTERY and not {BAG, ODDITY} & set(items(found)[:5])


def test_a_cart_gets_the_partners_of_its_items_and_none_of_its_own(con):
    found = recsql.bought_together(con, [CRAZE, TORCH, TORCH, 999], n=99)
    partners = pl.concat([pair_counts(LINES, item) for item in (CRAZE, TORCH)])
    assert set(items(found)) == set(items(partners)) - {CRAZE, TORCH}
    assert set(found["item_id", "orders"].rows()) <= set(partners["item_id", "orders"].rows())
    assert items(found)[0] == BATTERY


def test_without_order_ids_one_time_is_an_order_and_a_large_log_drops_single_pairs(monkeypatch):
    monkeypatch.setattr(sales, "MOST_LINES_TO_KEEP_SINGLES", 10)
    lines = LINES.drop_nulls()[:600].with_columns(pl.col("user_id") % 3, event=pl.lit("buy"))
    views = lines[:200].with_columns(
        pl.col("ordered_at") + pl.duration(minutes=1), event=pl.lit("view")
    )
    con = duckdb.connect()
    recsql.load(con, pl.concat([lines, views]).drop("order_id"))
    recsql.fit(con)
    visits = lines.with_columns(order_id=pl.struct("user_id", "ordered_at"))
    expected = pair_counts(visits, TORCH).filter(pl.col("orders") > 1)
    found = recsql.bought_together(con, TORCH, n=99)
    assert_frame_equal(found[expected.columns], expected, check_row_order=False)


def test_trending_counts_sales_that_fade_with_age(con):
    [(horizon,)] = con.execute("SELECT horizon FROM recsql.model_info").fetchall()
    age = (pl.col("ordered_at").max() - pl.col("ordered_at")).dt.total_seconds() / horizon
    faded = (
        LINES.select("item_id", score=0.25**age, slow=0.5 ** (age / 2)).group_by("item_id").sum()
    )
    usual = pl.col("slow") * pl.sum("score") / pl.sum("slow")
    expected = faded.select("item_id", "score", growth=(pl.col("score") + 3) / (usual + 3) - 1)
    for order in ("score", "growth"):
        found = recsql.trending(con, n=99, order_by=order)
        best_first = expected.sort(order, descending=True)
        assert_frame_equal(found[expected.columns], best_first, abs_tol=1e-4)
    assert items(found)[0] == CRAZE


def test_buy_again_counts_own_purchases_for_one_user_and_for_all(con):
    everyone = recsql.buy_again(con, n=99)
    own = LINES.drop_nulls().group_by("user_id", "item_id")
    expected = own.agg(times=pl.len().cast(int), last_at=pl.max("ordered_at"))
    assert_frame_equal(everyone[expected.columns], expected, check_row_order=False)
    one = everyone.filter(user_id=USER).drop("user_id")
    assert_frame_equal(recsql.buy_again(con, USER, n=3), one[:3])
    assert one["score"].is_sorted(descending=True)


def test_rerank_keeps_rows_and_columns_and_puts_unknown_items_last(con):
    pairs = pl.DataFrame({"note": [*"abcd"], "user_id": [5, 5, 6, 5], "item_id": [999, 30, 4, BAG]})
    found = recsql.rerank(con, pairs)
    assert_frame_equal(found.drop("score", "rank"), pairs)
    assert found["rank"].to_list() == [3, 2, 1, 1] and found["score"][0] is None


def test_an_audience_holds_past_buyers_only_on_request(con):
    buyers = set(LINES.drop_nulls().filter(item_id=TORCH)["user_id"])
    everyone = set(LINES["user_id"].drop_nulls())
    assert set(recsql.best_users(con, TORCH, n=999)["user_id"]) == everyone - buyers
    audience = recsql.best_users(con, TORCH, n=999, include_rated=True, exclude=[(5, TORCH)])
    assert set(audience["user_id"]) == everyone - {5}


def test_a_visit_is_read_in_its_order(con):
    one, other, basket = (
        recsql.recommend_basket(con, visit, in_order=in_order)
        for visit, in_order in (([TORCH, 9], True), ([9, TORCH], True), ([9, TORCH], False))
    )
    assert not one.equals(other)
    assert_frame_equal(recsql.recommend_basket(con, [TORCH, 9]), basket)


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_rules_combine_as_a_walk_down_the_whole_list_would(con, ask):
    whole = items(ask(con, n=99))
    denied, lifted = whole[0], [item for item in whole if item % 7 != 3 and item not in NEW][-1]
    expected, taken = [], Counter()
    for item in dict.fromkeys([lifted, *whole]):
        if item != denied and item % 7 != 3 and taken[item % 6] < 1:
            taken[item % 6] += 1
            expected.append(item)
    rules = {"deny": [denied], "where": "in_stock", "groups": "category", "max_per_group": 1}
    assert len(expected) >= 5
    assert items(ask(con, n=5, boost={lifted: 1e12}, **rules)) == expected[:5]


def test_a_campaign_keeps_every_rule_and_stays_full_on_a_snapshot_too(con, tmp_path):
    sent = recsql.recommend(con, n=2)
    rules = {"where": "in_stock", "exclude": sent, "groups": "category", "max_per_group": 2}
    lists = recsql.recommend(con, n=6, new_items=1, **rules)
    rows = lists.join(ITEMS, on="item_id")
    assert lists["user_id"].value_counts()["count"].to_list() == [6] * sent["user_id"].n_unique()
    assert rows["in_stock"].all() and rows.group_by("user_id", "category").len()["len"].max() == 2
    for had in (sent, LINES):
        assert lists.join(had, on=["user_id", "item_id"]).is_empty()
    new = lists.filter(pl.col("item_id").is_in(NEW))
    assert set(new["user_id"]) == set(lists["user_id"]) and set(new["reason"]) == {"new item"}
    snapshot = recsql.publish(con, tmp_path / "out.duckdb", item_columns=["in_stock", "category"])
    assert_frame_equal(recsql.recommend(snapshot, n=6, new_items=1, **rules), lists)
    for name in ("buy_again", "trending", "bought_together"):
        ask = QUESTIONS[name]
        assert_frame_equal(ask(snapshot, where="in_stock"), ask(con, where="in_stock"))


@pytest.mark.parametrize("version", VERSIONS)
def test_the_stock_cli_gives_the_same_rows(con, store, version):
    aisles = "WITH aisles AS (SELECT item_id, category AS label FROM recsql.items)"
    cap = "groups := 'aisles', max_per_group := 1"
    rules = {"groups": "category", "max_per_group": 1}
    expected = {
        f"recsql.trending(order_by := 'growth', {cap})": recsql.trending(
            con, order_by="growth", **rules
        ),
        f"recsql.bought_together([1, 9], {cap})": recsql.bought_together(con, [1, 9], **rules),
        "recsql.bought_together(1, deny := [2])": recsql.bought_together(con, 1, deny=2),
        f"recsql.buy_again({USER}, {cap})": recsql.buy_again(con, USER, **rules),
        "recsql.trending_items ORDER BY rank": recsql.trending(con, 99),
        "(SELECT other_item_id AS item_id FROM recsql.items_bought_together AS p "
        "WHERE p.item_id = 1 ORDER BY rank)": recsql.bought_together(con, 1, 20),
    }
    script = "".join(f"{aisles} SELECT item_id FROM {query};\n" for query in expected)
    found = [[row["item_id"] for row in rows] for rows in run_script(version, store, script)]
    assert found == list(map(items, expected.values()))


def test_the_shell_takes_rules_from_files(con, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = {
        "users_from": pl.DataFrame({"user_id": [USER, 5]}),
        "exclude": recsql.recommend(con, [USER, 5], n=2),
        "groups": ITEMS.select("item_id", label=pl.col("item_id") % 2),
        "boost": pl.DataFrame({"item_id": [20, 21], "boost": [2.5, 0.5]}),
    }
    for name, table in tables.items():
        table.write_csv(f"{name}.csv")
    ITEMS.with_columns(units=pl.col("item_id") * 3).write_csv("stock.csv")
    files = " ".join(f"--{name.replace('_', '-')} {name}.csv" for name in tables)
    shared = {"max_per_group": 2, "allow": range(4, 43), "deny": [8, 9]}
    for command, ask in (("recommend", recsql.recommend), ("buy-again", recsql.buy_again)):
        line = f"{command} '{store}' {files} --max-per-group 2 --deny 8,9 -o out.parquet"
        CliRunner().invoke(
            commands, f"{line} --among stock.csv --where 'units > 9'", catch_exceptions=False
        )
        assert_frame_equal(pl.read_parquet("out.parquet"), ask(con, **tables, **shared))
    for line, expected in {
        "trending --order-by growth": recsql.trending(con, order_by="growth"),
        "bought-together 1,9": recsql.bought_together(con, [1, 9]),
        "basket 1 9 --in-order": recsql.recommend_basket(con, [1, 9], in_order=True),
    }.items():
        command, _, rest = line.partition(" ")
        printed = CliRunner().invoke(commands, f"{command} '{store}' {rest} --format json").stdout
        assert json.loads(printed) == expected.to_dicts()


def test_an_item_that_leaves_the_catalogue_leaves_every_job(store, tmp_path):
    copy = shutil.copyfile(store, tmp_path / "copy.duckdb")
    recsql.load(copy, items=ITEMS.filter(pl.col("item_id") > BATTERY))
    with duckdb.connect(copy) as con:
        for rows in (
            recsql.trending(con, 99),
            recsql.bought_together(con, TORCH, 99),
            recsql.recommend(con, range(20), n=5),
            con.sql("FROM recsql.trending_items").pl(),
            con.sql("SELECT other_item_id AS item_id FROM recsql.items_bought_together").pl(),
        ):
            assert min(items(rows)) > BATTERY


@pytest.mark.parametrize("name", ["recommend", "trending", "bought_together"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "category", "max_per_group": 0}, "max_per_group must be"),
        ({"groups": "category"}, "go together"),
        ({"groups": ITEMS, "max_per_group": 1}, "groups needs a column label"),
        ({"boost": {999: -1}}, "boost must be a number from 0"),
        ({"boost": {4: "much"}}, "'much'.*boost"),
        ({"boost": "margins"}, "boost: there is no file, table or view named 'margins'"),
        ({"among": ITEMS.drop("item_id")}, "among needs a column item_id"),
        ({"colour": "red"}, "there is no option colour"),
        ({"model": "typo"}, "no model is named"),
    ],
)
def test_a_bad_rule_is_refused(con, name, options, message):
    with pytest.raises(recsql.RecsqlError, match=message):
        QUESTIONS[name](con, **options)


def test_nothing_to_list_is_an_empty_list(con):
    for rows in (
        recsql.bought_together(con, 999),
        recsql.bought_together(con, NEW[0]),
        recsql.bought_together(con, []),
        recsql.buy_again(con, 999),
        recsql.trending(con, among=ITEMS.clear()),
        recsql.rerank(con, []),
        recsql.recommend(con, users_from=LINES.clear()),
    ):
        assert rows.is_empty() and "rank" in rows.columns
    assert_frame_equal(recsql.recommend(con, 5, exclude=[], boost={}), recsql.recommend(con, 5))


def test_a_model_of_the_first_format_asks_for_a_refit(tmp_path):
    db = tmp_path / "v1.duckdb"
    db.write_bytes(gzip.decompress((CHECKOUT / "tests/store/formats/v1.duckdb.gz").read_bytes()))
    with pytest.raises(recsql.RecsqlError, match="migrate"):
        recsql.trending(db)
    assert recsql.predict(db, [(7, "chai")])["basis"][0] == "ratings"
    before = recsql.similar_users(db, 7)
    recsql.migrate(db)
    assert_frame_equal(recsql.similar_users(db, 7), before)
    for ask in (recsql.trending, lambda db: recsql.bought_together(db, "chai")):
        with pytest.raises(recsql.RecsqlError, match="needs a newer fit"):
            ask(db)


def test_a_stored_list_answers_until_its_users_rows_change_on_a_snapshot_too(store, tmp_path):
    copy = shutil.copyfile(store, tmp_path / "copy.duckdb")
    returned = LINES.filter(user_id=USER)[:1].with_columns(quantity=pl.lit(-1))
    recsql.load(copy, returned, append=True)
    with duckdb.connect(copy) as con:
        con.execute("UPDATE recsql.model_lists SET reason = 'stored'")
    for db in (copy, recsql.publish(copy, tmp_path / "out.duckdb")):
        assert set(recsql.recommend(db, 5)["reason"]) == {"stored"}
        assert "stored" not in recsql.recommend(db, USER)["reason"]
