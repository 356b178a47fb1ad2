import shutil

import duckdb
import pytest

import recsql
from tests.generated import taste_groups


@pytest.fixture(scope="session")
def fitted_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    taste_groups().write_csv(folder / "ratings.csv")
    taste_groups(users=3000, items=120, density=0.5, seed=1).write_parquet(folder / "more.parquet")
    with duckdb.connect(folder / "a.duckdb") as con:
        con.execute("CREATE TABLE orders AS SELECT range AS id FROM range(1000)")
        recsql.load(con, ratings=folder / "ratings.csv")
        recsql.fit(con, predictor="bias", clustering="none")
    return folder


@pytest.fixture
def folder(fitted_folder, tmp_path):
    """ratings.csv, more.parquet, and a.duckdb with a model and a table of the user's."""
    return shutil.copytree(fitted_folder, tmp_path / "work")


@pytest.fixture
def db(folder):
    return folder / "a.duckdb"
