import logging
import math
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta, timezone

import duckdb
import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

import recsql
from recsql.cli import commands
from recsql.errors import OptionError
from recsql.evaluation.export import export_test, exported, open_export
from recsql.evaluation.plan import Plan
from recsql.evaluation.splits import cut
from recsql.evaluation.verdict import verdict
from tests.generated import dated_orders

ORDERS = dated_orders()
CUTOFF, END = datetime(2024, 4, 1, 12), datetime(2024, 4, 15, 12)
EARLIER = ORDERS.filter(pl.col("rated_at") <= CUTOFF)
LATER = ORDERS.filter(pl.col("rated_at").is_between(CUTOFF, END, closed="right"))
PAIR = ["user_id", "item_id"]
OWN = EARLIER.select(PAIR).unique()


def loaded(events, **options):
    con = duckdb.connect()
    recsql.load(con, ratings=events, **options)
    return con


def parts(con, test=None, **plan):
    """A fold's scratch database, as its fit would see it."""
    scratch = duckdb.connect()
    with exported(con) as folder:
        if test is not None:
            export_test(con, test, folder)
        open_export(scratch, folder)
        return scratch, cut(scratch, folder, Plan(**plan), 0, 0)


def per_user(lists, hits):
    """nDCG@10, hit rate, recall and reciprocal rank, for each user with a hit and a past."""
    ranks, wanted = {(u, i): r for u, i, r in lists.select(*PAIR, "rank").rows()}, defaultdict(set)
    for user, item in hits.join(EARLIER, on="user_id", how="semi").select(PAIR).rows():
        wanted[user].add(item)
    rows = []
    for user, items in sorted(wanted.items()):
        found = [ranks[user, item] for item in items if (user, item) in ranks]
        ideal = sum(1 / math.log2(k + 2) for k in range(min(10, len(items))))
        gain = sum(1 / math.log2(rank + 1) for rank in found)
        rows.append(
            [gain / ideal, bool(found), len(found) / len(items), 1 / min(found or [np.inf])]
        )
    return np.array(rows)


def decayed(keys, half_life):
    days = (pl.lit(CUTOFF) - pl.col("rated_at")).dt.total_days()
    return EARLIER.group_by(keys).agg((0.5 ** (days / half_life)).sum().alias("_".join(keys) + "s"))


def rival_lists(selling, own=None):
    pairs = OWN.select("user_id").unique().join(decayed(["item_id"], selling), how="cross")
    pairs = pairs.join(decayed(PAIR, own or np.inf), on=PAIR, how="left")
    order = ["user_id_item_ids", "item_ids"] if own else ["item_ids"]
    pairs = pairs.sort(order, descending=True, nulls_last=True)
    return pairs.with_columns(rank=pl.row_index().over("user_id") + 1).filter(pl.col("rank") <= 10)


@pytest.fixture(scope="module")
def shop():
    con = loaded(ORDERS)
    recsql.fit(con, include_rated=True)
    result = recsql.evaluate(con, cutoff=CUTOFF, horizon="2 weeks")
    return con, {row["method"]: row for row in result.to_dicts()}


def test_the_backtest_equals_a_count_made_outside(shop):
    con, rows = loaded(EARLIER), shop[1]
    recsql.fit(con, include_rated=True)
    model = per_user(recsql.recommend(con, include_rated=True), LATER)
    new = per_user(recsql.recommend(con, include_rated=False), LATER.join(OWN, PAIR, "anti"))
    measures = ["ndcg", "hit_rate", "list_recall", "mrr"]
    assert [rows["model"][name] for name in measures] == pytest.approx(model.mean(0), rel=1e-3)
    assert rows["model"]["ndcg_new"] == pytest.approx(new[:, 0].mean(), rel=1e-3)
    assert rows["model"]["test_users_new"] == len(new)
    assert rows["model"]["test_users_repeat"] == LATER.join(OWN, PAIR)["user_id"].n_unique()

    selling, own = rows["recent best sellers"], rows["own history"]
    for row, half_life in ((selling, None), (own, own["half_life"] or np.inf)):
        rival = per_user(rival_lists(selling["half_life"], half_life), LATER)[:, 0]
        gaps = model[:, 0] - rival
        expected = rival.mean(), gaps.mean(), gaps.std(ddof=1) / len(gaps) ** 0.5
        assert (row["ndcg"], row["lead"], row["lead_se"]) == pytest.approx(expected, abs=1e-3)
    assert selling["ndcg"] > rows["popularity"]["ndcg"] + 0.05


def test_nothing_after_the_cutoff_reaches_the_fit():
    """A later return, a later item, and a row with no date."""
    bought = EARLIER.with_columns(quantity=1)
    returns = bought.head(50).with_columns(rated_at=END, quantity=-1)
    news = LATER.with_columns(pl.col("item_id") + 1000, quantity=1)
    con = loaded(
        pl.concat([bought, returns, news]).with_columns(description=pl.format("no. {}", "item_id"))
    )
    con.execute("INSERT INTO recsql.rating_log (user_id, item_id, quantity) VALUES (1, 2000, 1)")
    con.execute("UPDATE recsql.log_settings SET catalogue = true")
    scratch, _ = parts(con, cutoff=CUTOFF)
    seen = scratch.sql("SELECT user_id, item_id, rated_at FROM recsql.events ORDER BY ALL").pl()
    assert_frame_equal(seen, EARLIER)
    assert set(scratch.sql("FROM recsql.items").pl()["item_id"]) == set(EARLIER["item_id"])
    assert scratch.sql("SELECT clock, catalogue FROM recsql.log_settings").fetchall() == [
        ("time", False)
    ]
    assert sorted(scratch.sql("SELECT user_id, item_id FROM test").fetchall()) == sorted(
        set(news.select(PAIR).rows())
    )


def test_the_default_split_follows_the_data(shop):
    scratch, split = parts(shop[0])
    assert split.split == "time"
    trained = scratch.sql("FROM recsql.events").pl()
    assert len(trained) == (ORDERS["rated_at"] <= split.cutoff).sum()
    assert len(trained) / len(ORDERS) == pytest.approx(0.8, abs=0.02)

    steps = ORDERS.select(*PAIR, sequence=pl.col("rated_at").rank("dense").over("user_id"))
    scratch, split = parts(loaded(steps))
    last = pl.col("sequence").max().over("user_id")
    tested = steps.filter(pl.col("sequence") == last, last > 1)
    assert split.split == "last"
    assert_frame_equal(scratch.sql("FROM test ORDER BY ALL").pl()[PAIR], tested[PAIR].sort("*"))
    assert len(scratch.sql("FROM recsql.events")) == len(steps) - len(tested)

    for undated in (ORDERS[PAIR], ORDERS.with_columns(rated_at=CUTOFF)):
        assert parts(loaded(undated))[1].split == "random"


def test_a_shuffled_split_keeps_a_pair_on_one_side_and_has_no_clock(shop):
    scratch, _ = parts(shop[0], split="random")
    assert not scratch.sql("FROM test JOIN recsql.events USING (user_id, item_id)").fetchall()
    assert scratch.sql("SELECT count(step) FROM recsql.events").fetchall() == [(0,)]


def test_given_purchases_leave_the_log_only_if_they_were_taken_from_it(shop):
    scratch, _ = parts(loaded(EARLIER), test=LATER[PAIR])
    assert len(scratch.sql("FROM recsql.events")) == len(EARLIER)
    scratch, _ = parts(shop[0], test=LATER[PAIR])
    assert len(scratch.sql("FROM recsql.events")) == len(ORDERS.join(LATER, PAIR, "anti"))


def test_a_cart_stays_in_training_and_is_no_hit():
    carts = LATER.select(*PAIR, event=pl.lit("cart"))
    con = loaded(pl.concat([OWN.with_columns(event=pl.lit("purchase")), carts]))
    bought = LATER.join(OWN, PAIR, "anti").select(*PAIR, event=pl.lit("purchase"))
    looked = bought.with_columns(pl.col("item_id") + 1000, event=pl.lit("view"))
    rows = recsql.evaluate(con, test=pl.concat([bought, looked]))
    assert rows.filter(method="own history")["list_recall"].item() > 0.99
    scratch, _ = parts(con)
    assert scratch.sql("FROM test").pl().join(OWN, PAIR, "anti").is_empty()


@pytest.mark.parametrize(
    ("cutoff", "horizon"),
    [
        ("2024-04-01 12:00", "14 days"),
        ("2024-04-01T14:00:00+02:00", 14),
        (CUTOFF.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=-7))), timedelta(weeks=2)),
        (np.datetime64(CUTOFF, "ns"), np.timedelta64(14, "D")),
        (int(CUTOFF.replace(tzinfo=UTC).timestamp()), "14d"),
    ],
)
def test_cutoff_and_horizon_come_in_any_natural_form(shop, cutoff, horizon):
    assert parts(shop[0], cutoff=cutoff, horizon=horizon)[1] == ("time", CUTOFF, END)


def test_either_of_them_is_enough(shop):
    last = ORDERS["rated_at"].max()
    assert parts(shop[0], cutoff=date(2024, 4, 1))[1][1:] == (datetime(2024, 4, 1), last)
    assert parts(shop[0], horizon="1 month")[1][1:] == (last.replace(month=3), last)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cutoff": "1/4/2024"}, "cutoff must be a date or a time"),
        ({"cutoff": "2023-01-01"}, "nothing to train on: the events run from 2024-01-01 12:00"),
        ({"cutoff": "2025-01-01"}, "nothing to test"),
        ({"horizon": "1 year"}, "nothing to train on"),
        ({"horizon": "soon"}, "horizon must be a length of time"),
        ({"horizon": timedelta(days=-1)}, "horizon must be a length of time"),
        ({"horizon": 0}, "horizon must be a length of time"),
        ({"cutoff": CUTOFF, "split": "random"}, "cutoff belongs to the time split"),
        ({"cutoff": CUTOFF, "test": LATER}, "test takes the place of a split"),
    ],
)
def test_bad_periods_are_refused(shop, options, message):
    with pytest.raises(OptionError, match=message):
        recsql.evaluate(shop[0], **options)


@pytest.mark.parametrize(
    ("lead", "users", "outcome", "start"),
    [
        (-0.05, 100, "worse", "Each user's own recent items beat the model"),
        (-0.01, 100, "same", "Each user's own recent items are ahead of the model, though"),
        (0.01, 100, "same", "There is no clear difference"),
        (0.05, 100, "better", "The model beats each user's own"),
        (0.05, 3, "unknown", "Too few users"),
    ],
)
def test_the_verdict_starts_with_the_strongest_rival(shop, lead, users, outcome, start):
    rows = shop[0].sql("FROM recsql.metrics WHERE split = 'time'").pl()
    leads = pl.when(method="own history").then(lead).otherwise(0.2)
    found = verdict(rows.with_columns(lead=leads, lead_se=0.01, test_users=users).to_dicts())
    assert (found.outcome, found.rival, found.rival_leads) == (outcome, "own history", lead < 0)
    assert str(found).startswith(start)
    assert "2024-04-01 12:00" in found.setting and len(found.details) == 2


def test_the_shell_and_sql_agree_and_evaluations_outlast_a_refit(shop, tmp_path, caplog):
    db = tmp_path / "shop.duckdb"
    recsql.load(db, ratings=ORDERS)
    recsql.fit(db, include_rated=True)
    with caplog.at_level(logging.INFO, "recsql"):
        line = ["evaluate", str(db), "--cutoff", "2024-04-01 12:00", "--horizon", "14 days"]
        printed = CliRunner().invoke(commands, line).stdout
    expected = shop[1]["model"]
    assert caplog.messages[-1].startswith(expected["verdict"])
    assert all(f"{expected[name]:.4f}" in printed for name in ("ndcg", "ndcg_new", "ndcg_repeat"))

    recsql.fit(db, include_rated=True)
    with recsql.connect(db) as con:
        assert not con.sql("FROM recsql.metrics WHERE split = 'time'").fetchall()
        period = "cutoff := TIMESTAMP '2024-04-01 12:00', horizon := INTERVAL 14 DAY"
        found = con.sql(f"FROM recsql.evaluate({period})").pl().row(0, named=True)
        assert found.pop("cutoff") == CUTOFF and found.pop("test_end") == END
        assert found == pytest.approx({name: expected[name] for name in found})
        kept = con.sql("FROM recsql.evaluations WHERE method = 'model'").pl()
    assert kept["fitted_at"].n_unique() == 2
    assert kept["ndcg"].to_list() == pytest.approx([expected["ndcg"]] * 2)


def test_ids_too_wide_for_parquet_stay_apart():
    con = duckdb.connect()
    wide = "SELECT * REPLACE ((1::HUGEINT << 100) + user_id AS user_id) FROM ORDERS"
    con.sql(wide).create("orders_of_wide_ids")
    recsql.load(con, ratings="orders_of_wide_ids")
    scratch, _ = parts(con, cutoff=CUTOFF)
    assert scratch.sql("FROM recsql.events").pl()["user_id"].n_unique() == OWN["user_id"].n_unique()
