"""Many users' lists through the kernel are the very rows that SQL gives."""

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.serving import batches
from recsql.serving.shortlists import Shortlister
from tests.logs import described, everything

STOCKED = pl.DataFrame({"item_id": described()["item_id"].gather_every(2)})


@pytest.fixture
def pages(monkeypatch):
    """Sends any number of users through the kernel, and gives the sizes of its pages."""
    sizes = []

    def counted(answer):
        return lambda self, users: sizes.append(len(rows := answer(self, users))) or rows

    for name in ("lists", "reorders"):
        monkeypatch.setattr(Shortlister, name, counted(getattr(Shortlister, name)))
    monkeypatch.setattr(batches, "FEWEST_FOR_KERNEL", 1)
    monkeypatch.setattr(batches, "USERS_PER_KERNEL_PAGE", 25)
    return sizes


def changed_since_the_fit(clock, rated):
    """Some users' events, and all of some users, come after the fit."""
    log, con = everything(5, clock, rated), duckdb.connect()
    is_later = ((pl.row_index() % 7 == 0) | (pl.col("user_id") % 10 == 0)).fill_null(False)
    recsql.load(con, log.filter(~is_later), items=described(), catalogue=True)
    recsql.fit(con, **({"predictor": "bias"} if rated else {}))
    recsql.load(con, log.filter(is_later), append=True)
    con.execute("CREATE TABLE few AS SELECT range AS user_id FROM range(-2, 70)")
    con.from_arrow(STOCKED.to_arrow()).create("stocked")
    return con


def check_against_sql(con, pages, job, options):
    pages.clear()
    found = getattr(recsql, job)(con, users_from="few", **options)
    named = ", ".join(f"{name} := {value!r}" for name, value in options.items())
    assert sum(pages) == len(found) > 0
    expected = con.sql(f"FROM recsql.{job}_many('few', {named})").pl()
    assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize(
    ("clock", "rated"), [("rated_at", True), ("sequence", False), (None, True)]
)
def test_the_kernel_gives_the_lists_of_sql(pages, clock, rated):
    con = changed_since_the_fit(clock, rated)
    for options in (
        {"among": "stocked"},
        {"deny": [1, 2], "include_rated": True, "n": 500},
        {"allow": [3, 4, 5], "alpha": 4.5},
    ):
        check_against_sql(con, pages, "recommend", options)

    con.execute("CREATE TABLE rules AS SELECT *, item_id % 3 AS label, 2 AS boost FROM stocked")
    con.execute("CREATE TABLE mailed AS FROM few, stocked WHERE (user_id + item_id) % 5 = 0")
    rules = {"groups": "rules", "max_per_group": 1, "boost": "rules", "exclude": "mailed"}
    for options in ({"n": 500}, {"among": "stocked"}, rules):
        check_against_sql(con, pages, "buy_again", options)

    pages.clear()
    assert len(recsql.recommend(con, users_from="few", new_items=1)) and not pages


def test_a_refit_between_pages_is_followed(pages):
    con = changed_since_the_fit("sequence", False)
    frames = recsql.recommend_batches(con, users_from="few", among="stocked")
    first = next(frames)
    con.execute("DELETE FROM recsql.rating_log WHERE item_id % 3 = 0")
    recsql.fit(con)
    expected = con.sql("FROM recsql.recommend_many('few', among := 'stocked')").pl()
    later = expected.filter(pl.col("user_id") > first["user_id"].max())
    assert_frame_equal(pl.concat(frames), later, check_exact=True)
    assert len(pages) == 3
