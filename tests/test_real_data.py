"""The whole product on public data. A bound is a little short of the figure that recsql reaches."""

import json
import subprocess
import sys

import duckdb
import pytest

import recsql
from tests.benchmarks import inputs
from tests.benchmarks.gate import on_next_tenth
from tests.benchmarks.measuring import shell
from tests.benchmarks.next import measures_of
from tests.benchmarks.quality import error_of, ours
from tests.benchmarks.tasks import TASKS
from tests.realdata import dataset
from tests.stockcli import VERSIONS, run_sql


@pytest.mark.parametrize(("name", "user"), [("ml-100k", "42"), ("uci-restaurant", "U1042")])
def test_python_the_shell_and_sql_give_one_list(name, user, tmp_path):
    db = tmp_path / "real.duckdb"
    shell("load", db, "--ratings", dataset(name))
    shell("fit", db, "--predictor", "item_knn")
    expected = recsql.recommend(db, user).select("item_id", "title").rows()
    command = [sys.executable, "-m", "recsql", "recommend", db, user, "--format", "json"]
    printed = json.loads(subprocess.check_output(command))
    assert len(expected) == 10
    assert [(row["item_id"], row["title"]) for row in printed] == expected
    for version in VERSIONS:
        query = f"SELECT item_id, title FROM recsql.recommend('{user}')"
        assert run_sql(version, db, query) == expected


@pytest.mark.parametrize(
    ("name", "most_rmse", "least_ndcg"),
    [
        ("ml-100k", 0.871, 0.394),
        ("ml-1m", 0.820, 0.399),
        ("filmtrust", 0.793, 0.510),
        ("movietweetings-100k", 1.494, 0.163),
    ],
)
def test_the_default_model_on_shuffled_ratings(name, most_rmse, least_ndcg):
    split = inputs.real(name)
    error, gain = ours(split)
    assert error < most_rmse and gain > least_ndcg


@pytest.mark.parametrize(
    ("tested", "most"), [("u1", 0.877), ("new users", 1.039), ("new items", 1.013)]
)
def test_the_default_model_on_other_splits(tested, most):
    assert float(error_of(inputs.real("ml-100k", tested))) <= most


@pytest.mark.parametrize(
    ("task", "least_ndcg"), [("ml-100k, new", 0.27), ("movietweetings-100k, new", 0.122)]
)
def test_the_default_model_on_later_ratings(task, least_ndcg):
    assert measures_of(TASKS[task][0]())["nDCG"] > least_ndcg


def test_a_floor_on_precision_holds_on_later_ratings():
    found = on_next_tenth("ml-100k", 0.8, floor=0.7)
    assert found["precision"] >= 0.7 and found["recall"] > 0.45


def test_cmf_beats_libmf_and_coupling_helps_new_items():
    def errors(split):
        return [float(error_of(split, predictor="cmf", coupling=c)) for c in ("coupled", "none")]

    assert max(errors(inputs.real("ml-1m"))) <= 0.849
    coupled, plain = errors(inputs.real("ml-100k", "new items"))
    assert coupled < plain - 0.005


def test_the_gate_beats_the_paper_without_seeing_the_test_rows():
    split = inputs.real("ml-100k")
    con = split.load(duckdb.connect())
    options = {"predictor": "item_knn", "metrics": "precision,recall,f1", "controls": False}
    assert recsql.evaluate(con, test=split.test, **options)["f1"][0] >= 0.765
    floored = recsql.evaluate(con, test=split.test, min_precision=0.7449, **options)
    assert floored["precision"][0] >= 0.7449 and floored["recall"][0] >= 0.70
