from xml.etree import ElementTree

import polars as pl
import pytest
from click.testing import CliRunner

import recsql
from recsql.cli import commands
from recsql.errors import InputError
from recsql.papers import cbcf
from recsql.papers.cbcf import experiment
from recsql.papers.pages import published
from recsql.runtime.sqlfiles import script
from tests.realdata import dataset


def test_one_fold_reproduces_the_paper(tmp_path, monkeypatch):
    fewer = [v for v in experiment.VARIANTS if v.table == "IV" or v.method == "spectral"]
    monkeypatch.setattr(experiment, "VARIANTS", fewer)
    line = ["reproduce", "cbcf", str(dataset("ml-100k")), "-o", str(tmp_path), "--folds", "1"]
    CliRunner().invoke(commands, line, catch_exceptions=False)
    cells = pl.read_csv(tmp_path / "cbcf.csv")

    def measured(method, table="IV", chosen_on="test", measure="f1", **more):
        return cells.filter(table=table, method=method, chosen_on=chosen_on, **more)[measure].item()

    assert measured("spectral") == pytest.approx(0.7451, abs=0.01)
    assert measured("no gate") == pytest.approx(0.7282, abs=0.012)
    assert measured("spectral", "V") == pytest.approx(0.7382, abs=0.01)
    for protocol in ("test", "held out"):
        rising = [measured(m, chosen_on=protocol) for m in ("no gate", "spectral", "strong")]
        assert measured("everything") < rising[0] < rising[1] - 0.005 < rising[2] - 0.015
    without, gated = (
        measured(method, "III", measure="recall", floor=0.7449)
        for method in ("no gate", "spectral")
    )
    assert gated > max(1.3 * without, 0.4343)
    assert cells.filter(pl.col("precision") < pl.col("floor"), chosen_on="test").is_empty()

    best = cells.filter(pl.col("table") != "III")
    both = best.pivot("chosen_on", index=["table", "method"], values="f1").drop_nulls()
    assert (both["held out"] <= both["test"]).all() and (both["held out"] < both["test"]).any()

    page = (tmp_path / "cbcf.md").read_text("utf-8")
    assert f"{measured('spectral'):.4f} at" in page
    assert all(f"{f1:.4f}" in page for f1 in published("cbcf")["f1"])
    for number in (2, 3, 4):
        assert f"(cbcf-figure-{number}.svg)" in page
        assert ElementTree.parse(tmp_path / f"cbcf-figure-{number}.svg").findall(".//{*}path")


def test_cold_start_users_keep_3_to_20_ratings():
    with recsql.connect() as con:
        recsql.load(con, dataset("ml-100k") / "u.data")
        split = {"fold": 0, "folds": 5, "seed": 0, "cold_start": True}
        marked = con.sql(script("queries/papers/fold"), params=split).pl()
    users = marked.group_by("user_id").agg(all=pl.len(), kept=(~pl.col("tested")).sum())
    cold = users.filter(pl.col("all") <= 30)
    assert (len(cold), cold["kept"].min(), cold["kept"].max()) == (213, 3, 20)
    assert users.filter(pl.col("all") > 30, pl.col("kept") < pl.col("all")).is_empty()


def test_the_published_f1_follows_from_its_precision_and_recall():
    rows = published("cbcf")
    f1 = 2 / (1 / rows["precision"] + 1 / rows["recall"])
    assert f1.to_list() == pytest.approx(rows["f1"].to_list(), abs=2e-4)


def test_a_missing_data_set_is_named_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match=r"u\.data is missing"):
        cbcf.reproduce(tmp_path, tmp_path / "out")
    assert not any(tmp_path.iterdir())
