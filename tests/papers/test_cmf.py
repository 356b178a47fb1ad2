from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from recsql.cli import commands
from recsql.errors import InputError, OptionError
from recsql.kernels.arrays import Triples
from recsql.papers import cmf
from recsql.papers.cmf.design import DATASETS, METHODS
from recsql.papers.cmf.experiment import HELD_OUT_SHARE, folds
from recsql.stages.training import Scale, Training, local_matrices
from tests.generated import taste_groups
from tests.realdata import dataset


def run(name, out, options):
    line = ["reproduce", "cmf", str(dataset(name)), "-o", str(out), "--factors", "10"]
    CliRunner().invoke(commands, [*line, *options.split()], catch_exceptions=False)
    results = pl.read_csv(out / "cmf.csv")
    rmse = dict(results.group_by("method").agg(pl.mean("rmse")).rows())
    assert set(rmse) == set(METHODS)
    return rmse, (out / "cmf.md").read_text("utf-8")


def test_one_fold_of_movielens(tmp_path):
    rmse, page = run("ml-1m", tmp_path, "--datasets ml-1m --folds 1 --trials 1")
    assert rmse["CMF"] < rmse["RSVD"] < 0.87 < rmse["Biases"] < 0.92
    assert max(rmse["PMF"], rmse["UBCF"], rmse["IBCF"]) < rmse["Biases"] - 0.02
    assert rmse["CSMF"] == pytest.approx(rmse["CMF"], abs=0.003)
    for method, theirs in [("PMF", 1.8022), ("CMF", 1.3397), ("IBCF", 1.1958)]:
        assert f"{rmse[method]:.4f} ({theirs})" in page
    assert ElementTree.parse(tmp_path / "cmf-figure-3.svg").findall(".//{*}path")


def test_coupling_helps_new_items(tmp_path):
    rmse, page = run("ml-100k", tmp_path, "--datasets new-items --folds 2 --trials 2")
    by_attributes = [rmse[method] for method in ("CMF", "PSMF", "CSMF", "JSMF")]
    assert max(by_attributes) < min(rmse["RSVD"], rmse["ISMF"], rmse["IBCF"]) - 0.03
    assert f"{rmse['CMF']:.4f}" in page


def pairs(ratings):
    return set(zip(ratings.users.tolist(), ratings.items.tolist(), strict=True))


@pytest.mark.parametrize("name", ["ml-1m", "new-users", "new-items"])
def test_no_fold_tests_a_rating_that_it_trains_on_or_that_chose_the_settings(name):
    users, items, values = taste_groups()
    ratings = Triples(
        *(column.to_numpy().astype(np.int32) for column in (users, items)),
        values.to_numpy().astype(np.float32),
    )
    whole = Training(*local_matrices(ratings, 300, 80), Scale(1, 5, 4))
    tested, held_out = [], set()
    for train, test in folds(whole, DATASETS[name]):
        assert train.n_ratings / whole.n_ratings == pytest.approx(0.8, abs=0.03)
        assert not pairs(test) & pairs(train.hold_out(1.0).held_out)
        assert train.by_user.counts[test.users].any() == (name != "new-users")
        assert train.by_item.counts[test.items].any() == (name != "new-items")
        tested += pairs(test)
        held_out |= pairs(train.hold_out(HELD_OUT_SHARE).held_out)
    assert sorted([*tested, *held_out]) == sorted(pairs(ratings))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, InputError, "ratings.dat is missing"),
        ({"folds": 6}, OptionError, "folds must be"),
        ({"factors": [0]}, OptionError, "factors must be"),
        ({"datasets": ["netflix"]}, OptionError, "datasets must be among ml-1m"),
    ],
)
def test_bad_requests_are_refused_before_any_work(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        cmf.reproduce(tmp_path, tmp_path / "out", **options)
    assert not any(tmp_path.iterdir())
