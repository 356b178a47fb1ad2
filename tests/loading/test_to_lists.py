"""From a real order export to lists, with no option."""

import gzip
from itertools import islice

import recsql
from tests.realdata import dataset


def test_the_first_week_of_online_retail_gives_lists_with_titles(con, write):
    with gzip.open(dataset("online-retail") / "online-retail.csv.gz") as lines:
        recsql.load(con, write(b"".join(islice(lines, 15_000))))
    recsql.fit(con)
    listed = recsql.recommend(con, 17850)
    bought = con.sql("SELECT item_id FROM recsql.events WHERE user_id = 17850").pl()["item_id"]
    assert len(listed) == listed["title"].count() == 10
    assert len(bought) and set(bought).isdisjoint(listed["item_id"])
