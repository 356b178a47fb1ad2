"""The week's run of docs/jobs.md on a real order export, against counts made outside recsql."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from tests.realdata import dataset
from tests.serving.orders import pair_counts
from tests.stockcli import CHECKOUT

CAKE_STAND = "22423"
PAIR = ["user_id", "item_id"]


def kept_purchases(lines):
    """The lines that returns leave: each takes units off its customer's latest purchases."""
    stacks = {}
    in_turn = lines.with_row_index().sort("time", -pl.col("quantity"), "order_id")
    for place, user, item, units in in_turn.select("index", *PAIR, "quantity").iter_rows():
        stack = stacks.setdefault((user, item), [])
        if units > 0:
            stack.append([place, units])
        while units < 0 and stack and user is not None:
            stack[-1][1], units = stack[-1][1] + units, stack[-1][1] + units
            if units <= 0:
                stack.pop()
    return lines[[place for stack in stacks.values() for place, _ in stack]]


def test_the_docs_commands_give_a_week_of_a_real_shops_jobs(tmp_path):
    export = shutil.copyfile(
        dataset("online-retail") / "online-retail.csv.gz", tmp_path / "orders.csv.gz"
    )
    lines = pl.read_csv(export, infer_schema=False).select(
        order_id="InvoiceNo",
        user_id=pl.col("CustomerID").cast(float).cast(int),
        item_id="StockCode",
        title="Description",
        quantity=pl.col("Quantity").cast(int),
        time=pl.col("InvoiceDate").str.to_datetime(),
    )
    bought = kept_purchases(lines)
    # The export has no stock list, so one is made up, with 30 products that nobody has bought.
    sold = lines.group_by("item_id").agg(pl.col("title").max()).sort("item_id")
    new = sold.drop_nulls().gather_every(100)[:30].with_columns(item_id="NEW-" + pl.col("item_id"))
    stock = pl.concat([sold, new]).with_columns(
        category=pl.format("aisle {}", pl.row_index() % 12), in_stock=pl.row_index() % 7 > 0
    )
    stock.write_csv(tmp_path / "stock.csv")
    best_sellers = bought["item_id"].value_counts(sort=True)[:20].select("item_id")
    customers = bought.select("user_id").drop_nulls().unique().sort("user_id")[::40]
    customers.write_csv(tmp_path / "some.csv")
    mailed = customers.join(best_sellers, how="cross")
    mailed.write_csv(tmp_path / "last_week.csv")

    page = (CHECKOUT / "docs" / "jobs.md").read_text("utf-8")
    [commands] = re.findall(r"^```sh\n(recsql load .*?)^```", page, re.S | re.M)
    # Lists for everyone take minutes, so these are for every 40th customer.
    commands = commands.replace(" -n ", " --users-from some.csv -n ")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-euo", "pipefail"],
        input=commands.replace(" 21 ", f" {CAKE_STAND} "),
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert "recent best sellers" in done.stdout and "ndcg" in done.stdout

    campaign = pl.read_parquet(tmp_path / "campaign.parquet").join(stock, on="item_id")
    is_unsold = ~pl.col("item_id").is_in(bought["item_id"].unique().implode())
    per_user = campaign.group_by("user_id").agg(
        items=pl.col("item_id").n_unique(),
        in_stock=pl.col("in_stock").all(),
        capped=pl.col("category").unique_counts().max() <= 2,
        has_new=(is_unsold & (pl.col("reason") == "new item")).any(),
    )
    assert set(per_user["user_id"]) == set(customers["user_id"])
    assert per_user.drop("user_id").unique().rows() == [(10, True, True, True)]
    assert (
        campaign.join(mailed, on=PAIR).is_empty()
        and campaign.join(bought[PAIR], on=PAIR).is_empty()
    )

    in_stock = stock.filter("in_stock").select("item_id")
    own = bought.join(customers, on="user_id").join(in_stock, on="item_id").group_by(PAIR)
    own = own.agg(times=pl.len().cast(int), last_at=pl.max("time"))
    reminders = pl.read_csv(tmp_path / "reminders.csv", schema_overrides=own.schema)
    assert len(reminders) == own["user_id"].value_counts()["count"].clip(upper_bound=3).sum()
    assert reminders.join(own, on=own.columns, how="anti").is_empty()

    together = pl.read_json(tmp_path / "page.json")
    counts = pair_counts(bought, CAKE_STAND).join(together, on="item_id", how="semi")
    assert_frame_equal(together[counts.columns], counts, check_row_order=False)
    assert len(together) == 10 and together["title"][:3].str.contains("REGENCY").all()
