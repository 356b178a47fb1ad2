"""Reading Parquet files as one relation."""

from collections.abc import Sequence

import duckdb
import pyarrow as pa
lazy import pyarrow.parquet as pq

from recsql.errors import InputError
from recsql.loading import frames
from recsql.loading.files import File
from recsql.loading.job import Job, column_types
from recsql.runtime.parsing import inline, text_list
from recsql.runtime.sqlfiles import identifier


def relation(job: Job, name: str, members: Sequence[File]) -> str:
    """What follows FROM. A `key=value` folder gives only a column that the files lack."""
    paths = text_list(file.pattern for file in members)
    own, with_folders = (
        f"({inline('loading/read_parquet', paths=paths, folders=flag)})"
        for flag in ("false", "true")
    )
    try:
        types = column_types(job.con, own)
        schema = pq.read_schema(members[0].path)
        if frames.has_periods(schema) or pa.float16() in schema.types:
            tables = (pq.ParquetFile(file.path).read() for file in members)
            table = pa.concat_tables(tables, promote_options="default")
            own = job.register(frames.as_arrow(table, name))
    except (duckdb.Error, pa.ArrowException, ImportError) as error:
        raise InputError(f"cannot read {name} as Parquet: {str(error).splitlines()[0]}") from error
    if len({_folder_keys(file) for file in members}) > 1:
        return own
    keys = [key for key in _folder_keys(members[0]) if key.lower() not in map(str.lower, types)]
    if not keys:
        return own
    parts = {"own": own, "with_folders": with_folders, "keys": ", ".join(map(identifier, keys))}
    return f"({inline('loading/add_folder_columns', **parts)})"


def _folder_keys(file: File) -> tuple[str, ...]:
    pairs = (folder.split("=") for folder in file.path.resolve().parent.parts)
    return tuple(dict.fromkeys(pair[0] for pair in pairs if len(pair) == 2 and pair[0]))
