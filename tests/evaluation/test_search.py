import json
import logging
import shlex
from itertools import islice, product

import duckdb
import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

import recsql
from recsql.cli import commands
from recsql.errors import ModelError, OptionError
from recsql.evaluation.search import trials as trial_runner
from recsql.evaluation.search.coordinate_search import coordinate_search
from tests.generated import BASE, frame, taste_groups
from tests.stockcli import VERSIONS, run_sql

ITEMS = pl.DataFrame({"item_id": range(80), "shelf": ["a", "b", "c", "d"] * 20})
DIVERGING = 1000.0


@pytest.fixture
def db(tmp_path):
    path = tmp_path / "my shop.duckdb"
    recsql.load(path, ratings=taste_groups(), items=ITEMS)
    return path


def query(db, text):
    with duckdb.connect(db, read_only=True) as con:
        return con.sql(text).fetchall()


def options_of(db, model="default"):
    [(options,)] = query(db, f"SELECT options FROM recsql.models WHERE model = '{model}'")
    return json.loads(options)


def test_a_walk_visits_every_combination_once():
    space = {"a": [1, 2, 3], "b": ["x", "y"], "c": [None, 5, 6, 7]}
    seen = list(
        coordinate_search(space, {"a": 3, "b": "absent", "c": None}, lambda point: point["a"], 0)
    )
    assert seen[0] == {"a": 3, "b": "y", "c": None}
    assert len(seen) == 24
    assert {tuple(point.values()) for point in seen} == set(product(*space.values()))


@pytest.mark.parametrize("seed", range(5))
def test_a_walk_finds_the_bottom_of_a_bowl_in_a_few_of_its_729_points(seed):
    def height(point):
        return (point["a"] - 8) ** 2 + (point["b"] - 1) ** 2 + (point["c"] - 4) ** 2

    space, start = dict.fromkeys("abc", range(9)), dict.fromkeys("abc", 4)
    assert min(map(height, islice(coordinate_search(space, start, height, seed), 20))) == 0


def test_trials_come_best_first_with_the_defaults_and_a_diverging_one(db):
    trials = recsql.search(db, space={"factors": [1, 8], "learning_rate": [None, DIVERGING]})
    assert trials["rank"].to_list() == [1, 2, 3, 4, 5]
    assert trials.filter(trial=1).select("factors", "learning_rate").rows() == [(32, None)]
    good, failed = trials[:3], trials[3:]
    assert good["rmse"].is_sorted() and good["error"].null_count() == 3
    # One factor cannot tell four groups apart.
    assert good["factors"][2] == 1 and good["rmse"][2] > good["rmse"][0] + 0.05
    assert failed["learning_rate"].to_list() == [DIVERGING] * 2
    assert failed["rmse"].null_count() == 2 and failed["error"].str.contains("diverged").all()
    assert query(db, "FROM recsql.models") == []


@pytest.mark.parametrize("predictor", ["cmf", "bayes_cmf", "item_knn", "user_knn", "bias"])
def test_the_first_trial_measures_what_a_fit_does(db, predictor):
    trials = recsql.search(db, predictor=predictor, trials=2, seed=3)
    assert len(trials) == (1 if predictor == "bias" else 2)
    recsql.fit(db, predictor=predictor, seed=3)
    [tuning] = query(db, "SELECT rmse, mae FROM recsql.metrics")
    assert trials.filter(trial=1).select("rmse", "mae").row(0) == pytest.approx(tuning)


def test_the_usual_space_leaves_out_what_is_fixed_or_has_no_attributes(db, monkeypatch):
    found = []
    find = trial_runner.find_neighbours
    monkeypatch.setattr(trial_runner, "find_neighbours", lambda *a: found.append(a[2]) or find(*a))
    trials = recsql.search(db, trials=6, factors=4, metric="mae")
    assert trials.columns[2:4] == ["item_coupling", "regularization"]
    assert len(trials.unique(["item_coupling", "regularization"])) == 6
    assert trials["mae"].is_sorted()
    assert found.count("item") <= 2  # once with a weight, and once without
    assert query(db, "SELECT DISTINCT factors, metric FROM recsql.trials") == [(4, "mae")]
    again = recsql.search(db, trials=6, factors=4, metric="mae", threads=1)
    assert_frame_equal(again.drop("seconds"), trials.drop("seconds"))


def test_fitting_the_best_keeps_the_models_other_options_and_the_trials(db):
    recsql.fit(db, predictor="cmf", factors=1, clusters=3)
    trials = recsql.search(db, space={"factors": [2, 6]}, fit=True)
    assert trials.sort("trial")["factors"].to_list()[:2] == [32, 1]
    assert {"factors": trials["factors"][0], "clusters": 3}.items() <= options_of(db).items()
    assert trials["factors"][0] > 2

    recsql.fit(db, predictor="bias")
    recsql.search(db, "other", predictor="bias")
    kept = "SELECT rank, factors FROM recsql.trials WHERE model = 'default' ORDER BY rank"
    snapshot = recsql.publish(db, db.with_name("published.duckdb"))
    for version in VERSIONS:
        assert run_sql(version, snapshot, f"{kept};") == trials.select("rank", "factors").rows()
    recsql.drop_model(db, "default")
    assert query(db, "SELECT model FROM recsql.trials") == [("other",)]


def test_the_command_prints_the_trials_and_a_command_that_fits_the_best(db, caplog):
    line = "--model new --space factors=1,6 --space regularization=.01 --no-biases --format json"
    with caplog.at_level(logging.INFO, "recsql"):
        done = CliRunner().invoke(commands, ["search", str(db), *line.split()])
    trials = json.loads(done.stdout)
    assert len(trials) == 3
    advice = shlex.split(caplog.messages[-1].removeprefix("To fit the best: recsql "))
    assert CliRunner().invoke(commands, advice).exit_code == 0
    best = {name: trials[0][name] for name in ("factors", "regularization")}
    assert (best | {"biases": False}).items() <= options_of(db, "new").items()


def test_a_read_only_database_still_gives_trials(db):
    with duckdb.connect(db, read_only=True) as con:
        assert len(recsql.search(con, trials=2)) == 2
    assert query(db, "FROM recsql.trials") == []


def test_nothing_is_fitted_if_every_trial_fails(db):
    with pytest.raises(ModelError, match=r"every trial failed.*diverged"):
        recsql.search(db, trials=2, learning_rate=DIVERGING, fit=True)
    assert query(db, "SELECT count(error) FROM recsql.trials") == [(2,)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"space": {"clusters": [2]}}, "cmf has no option clusters to search: it has coupling"),
        ({"space": {"factors": [8, 0]}}, "factors must be a whole number"),
        ({"space": {"factors": []}}, "no values for factors"),
        ({"space": ["factors"]}, "space must give"),
        ({"metric": "f1"}, "metric must be 'rmse' or 'mae'"),
        ({"trials": 0}, "trials must be"),
        ({"model": ""}, "model must be a name"),
        ({"factor": 8}, "did you mean factors"),
    ],
)
def test_bad_options_are_refused(db, options, message):
    with pytest.raises(OptionError, match=message):
        recsql.search(db, **options)


@pytest.mark.parametrize(
    ("ratings", "message"),
    [(frame(BASE), "needs 100 ratings"), (taste_groups().drop("rating"), "no rating column")],
)
def test_data_that_cannot_be_searched_is_refused(ratings, message):
    with duckdb.connect() as con:
        recsql.load(con, ratings=ratings)
        with pytest.raises(ModelError, match=message):
            recsql.search(con)
