"""Users' names and text stay text, from the load to the erasing."""

import csv
import io
import json

import duckdb
import polars as pl
import pytest

import recsql
from recsql.runtime.sqlfiles import identifier
from tests.faults.harness import refusal, run
from tests.generated import taste_groups

NAME = 'my "data"; --'
USERS = [
    "o'brien",
    '"; DROP TABLE orders; --',
    "back\\slash",
    "{0} %s $1 ?",
    "\x1b[2J",
    "@file_stamp",
]
TITLES = ["=1+1", "\x1b]0;owned\x07", "<script>", "two\nlines", "+1", "@SUM(A1)", "\u202eabc"]


def user(number):
    return USERS[number] if number < len(USERS) else f"u{number}"


@pytest.fixture(params=["own tables", "files"])
def odd(request, tmp_path):
    plain = taste_groups(users=40, items=14, density=0.5)
    tables = {
        "ratings": pl.DataFrame(
            {
                NAME: [user(number) for number in plain["user_id"]],
                "it's": [f"i'{number}" for number in plain["item_id"]],
                "?": plain["rating"],
            }
        ),
        "items": pl.DataFrame(
            {
                "it's": [f"i'{k}" for k in range(14)],
                "title": TITLES * 2,
                "{a}'); --": ["x'", 'y"'] * 7,
            }
        ),
    }
    columns = {"user_id": NAME, "item_id": "it's", "rating": "?"}
    with duckdb.connect(tmp_path / "odd.duckdb") as con:
        con.execute("CREATE TABLE orders AS SELECT 1")
        sources = {role: f"{NAME} {role}" for role in tables}
        for role, frame in tables.items():
            if request.param == "files":
                sources[role] = tmp_path / f"{sources[role]}.csv"
                frame.write_csv(sources[role])
            else:
                con.register("frame", frame)
                con.execute(f"CREATE TABLE {identifier(sources[role])} AS FROM frame")
        recsql.load(con, **sources, columns=columns)
        recsql.fit(con, NAME, predictor="cmf", clusters=2)
    return tmp_path / "odd.duckdb"


def test_names_and_ids_stay_text_in_sql(odd):
    with duckdb.connect(odd) as con:
        assert recsql.models(con)["model"].to_list() == [NAME]
        for who in USERS:
            lists = recsql.recommend(con, who, n=14, model=NAME, include_rated=True)
            assert set(lists["user_id"]) == {who} and set(lists["title"]) == set(TITLES)
            assert len(recsql.explain(con, who, lists["item_id"][0], model=NAME))
            assert recsql.erase_user(con, who).ratings > 0
        assert recsql.recommend(con, model=NAME)["user_id"].n_unique() == 40 - len(USERS)
        recsql.drop_model(con, NAME)
        assert con.sql("FROM orders").fetchall() == [(1,)]


@pytest.mark.parametrize("odd", ["own tables"], indirect=True)
def test_text_steers_neither_the_terminal_nor_a_spreadsheet(odd):
    def printed(*words):
        done = run(words, odd.parent)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    ask = ["recommend", odd, USERS[4], "--model", NAME, "-n", "14", "--include-rated"]
    table = printed(*ask)
    assert len(table.splitlines()) == 2 + 14
    assert {row["title"] for row in json.loads(printed(*ask, "--format", "json"))} == set(TITLES)
    cells = {row["title"] for row in csv.DictReader(io.StringIO(printed(*ask, "--format", "csv")))}
    assert {"'=1+1", "'+1", "'@SUM(A1)", "<script>", "two\nlines"} <= cells
    said = [
        table,
        printed("explain", odd, USERS[4], "i'1", "--model", NAME),
        printed("erase-user", odd, USERS[4]),
        refusal(["recommend", odd, "u9", "--model", "\x1b[2J"], odd.parent),
    ]
    assert all(line.isprintable() for text in said for line in text.split("\n"))
