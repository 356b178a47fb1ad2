"""Where the public data sets are. They may not be redistributed, so they live outside the tree."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("RECSQL_DATA", Path(__file__).parents[2] / "shared" / "data")).absolute()


def dataset(name):
    """The folder of a data set. Without it the test is skipped, or fails where it is required."""
    folder = DATA / name
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("RECSQL_REQUIRE_ALL") else pytest.skip
        stop(f"needs the {name} data set: set RECSQL_DATA to the folder that holds it")
    return folder
