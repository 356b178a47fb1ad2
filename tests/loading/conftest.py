import duckdb
import pytest

from recsql.store import schema
from recsql.store.event_views import create_event_views


@pytest.fixture(scope="module")
def sources_only():
    """Skip installing the serving macros, which takes longer than reading a small file."""

    def install(con):
        schema.install_tables(con)
        create_event_views(con)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "install", install)
        yield


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture
def write(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
