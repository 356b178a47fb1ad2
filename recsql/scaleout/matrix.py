"""A `Matrix` whose shards live on Dask workers, each read from a Parquet partition."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection as Connection

from recsql.arrays import Longs, Shard
from recsql.database import registered
from recsql.kernels.sparse import group_rows
from recsql.matrix import Matrix, shard_bounds, transpose
from recsql.scaleout.workers import Workers
from recsql.sqlfiles import literal, script

T = TypeVar("T")


class RemoteMatrix(Matrix):
    def __init__(self, workers: Workers, shards: list[Any], bounds: Longs, n_columns: int) -> None:
        self._workers, self._shards = workers, shards
        self.bounds, self.n_columns = bounds, n_columns

    def map(
        self, task: Callable[..., T], *shared: Any, each: Sequence[tuple[Any, ...]] | None = None
    ) -> list[T]:
        return self._workers.gather(self._submit(task, shared, each))

    def transform(self, task: Callable[..., Shard], *shared: Any) -> Matrix:
        return RemoteMatrix(self._workers, self._submit(task, shared), self.bounds, self.n_columns)

    def shards(self) -> Iterable[Shard]:
        return (shard.result() for shard in self._shards)

    def transposed_blocks(self) -> Iterable[Shard]:
        files = [self._workers.new_path().with_suffix(".npz") for _ in self._shards]
        self.map(_save_transposed, self.n_columns, each=[(file,) for file in files])
        return _SavedBlocks(files)

    def _submit(
        self,
        task: Callable[..., Any],
        shared: tuple[Any, ...],
        each: Sequence[tuple[Any, ...]] | None = None,
    ) -> list[Any]:
        own = [(task, arguments) for arguments in each or [()] * len(self._shards)]
        common = [self._workers.share(shared)] * len(own)
        return self._workers.submit(_on_shard, own, self._shards, common)


@dataclass(frozen=True)
class _SavedBlocks:
    """Blocks in the shared folder, so that a task holds one at a time."""

    files: list[Path]

    def __iter__(self) -> Iterator[Shard]:
        for file in self.files:
            with np.load(file) as saved:
                yield Shard(0, *saved.values())


def remote_matrices(
    con: Connection, ratings: str, n_users: int, n_items: int, workers: Workers
) -> tuple[Matrix, Matrix]:
    """The numbered ratings by user and by item, cut as they would be on one machine."""
    return (
        _partitioned(con, {"ratings": ratings, "side": "user"}, n_users, n_items, workers),
        _partitioned(con, {"ratings": ratings, "side": "item"}, n_items, n_users, workers),
    )


def _partitioned(
    con: Connection, arguments: dict[str, str], n_rows: int, n_columns: int, workers: Workers
) -> Matrix:
    entries = f"({script('scaleout/partition')})"
    found = con.execute(f"SELECT row_no, count(*) AS n FROM {entries} GROUP BY 1", arguments)
    rated, sizes = found.fetchnumpy().values()
    counts = np.bincount(rated, sizes, n_rows).astype(np.int64)
    bounds, folder = shard_bounds(counts), workers.new_path()
    shard_of = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    with registered(con, "_recsql_shards", pa.table({"row_no": range(n_rows), "shard": shard_of})):
        con.execute(
            f"COPY (FROM {entries} JOIN _recsql_shards USING (row_no)) "
            f"TO {literal(str(folder))} (FORMAT parquet, PARTITION_BY shard)",
            arguments,
        )
    parts = [
        (folder / f"shard={number}", *rows, n_columns)
        for number, rows in enumerate(pairwise(bounds.tolist()))
    ]
    return RemoteMatrix(workers, workers.submit(_read_shard, parts), bounds, n_columns)


def _read_shard(partition: Path, start: int, stop: int, n_columns: int) -> Shard:
    types: dict[str, Any] = {"row_no": np.int32, "column_no": np.int32, "rating": np.float32}
    table = pq.read_table(partition, use_threads=False) if partition.is_dir() else None
    rows, columns, values = (
        np.array([] if table is None else table[name], kind) for name, kind in types.items()
    )
    by_column = Shard(0, *group_rows(columns, rows - np.int32(start), values, n_columns))
    return transpose([by_column], stop - start)._replace(first=start)


def _on_shard(
    shard: Shard, shared: tuple[Any, ...], task: Callable[..., T], own: tuple[Any, ...]
) -> T:
    return task(shard, *own, *shared)


def _save_transposed(shard: Shard, file: Path, n_columns: int) -> None:
    np.savez(file, *transpose([shard], n_columns)[1:])
