"""Opening a file, frame or table as something that SQL can read."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import delimited, files, jsonlines, workbook
from recsql.loading.files import File
from recsql.loading.grid import Cells
from recsql.loading.job import Job, column_types
from recsql.loading.names import distinct_names
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import filled, identifier, literal, script


@dataclass(frozen=True)
class Source:
    name: str
    relation: str  # what follows FROM
    types: dict[str, str]
    in_place: bool = False
    has_rowid: bool = False
    cells: Cells | None = None  # for text, whose columns are yet to be typed
    table: str = ""  # the quoted name of a table or view

    @property
    def has_header(self) -> bool:
        return self.cells is None or self.cells.has_header

    def first(self, job: Job, column: str, condition: str) -> tuple[str, str] | None:
        """Where the first row that meets `condition` is, and its value in `column`."""
        parts = {"source": self.relation, "column": identifier(column), "condition": condition}
        rows = job.con.execute(filled("queries/loading/first_row", **parts)).fetchall()
        if not rows:
            return None
        number, value = rows[0]
        place = self.cells.place(number - 1) if self.cells else f"{self.name}, row {number}"
        return place, (value or "")[:60]

    def has(self, job: Job, condition: str) -> bool:
        query = f"SELECT 1 FROM {self.relation} WHERE {condition} LIMIT 1"
        return bool(job.con.execute(query).fetchall())


def open_sources(job: Job, given: Any, role: str) -> list[Source]:
    """The tables that `given` stands for. Files with the same columns make one table."""
    found: list[File] = []
    sources = []
    for one in given if isinstance(given, list | tuple) else [given]:
        if isinstance(one, File):
            found.append(one)
        elif isinstance(one, str) and (table := find_table(job, one)):
            sources.append(table)
        elif isinstance(one, str | os.PathLike):
            found += files.find(os.fspath(one), role, job.scratch)
        else:
            sources.append(_frame(job, one, role))
    sources += _files(job, found, role)
    for source in sources:
        job.columns.saw(source.types)
    return sources


def find_table(job: Job, name: str) -> Source | None:
    rows = job.con.execute(script("queries/loading/find_table"), {"name": name}).fetchall()
    if not rows:
        return None
    catalog, schema, table, is_view, is_here = rows[0]
    # A view that named the catalog would break when the file is renamed or attached.
    relation = ".".join(map(identifier, [schema, table] if is_here else [catalog, schema, table]))
    types = column_types(job.con, relation)
    in_place = is_here and schema != "recsql"  # a load replaces what recsql's own views read
    has_rowid = not is_view and "rowid" not in map(str.lower, types)
    return Source(name, relation, types, in_place, has_rowid, table=relation)


def _frame(job: Job, frame: Any, role: str) -> Source:
    if hasattr(type(frame), "collect"):
        frame = frame.collect()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"{role} must be a file, a table's name or a data frame, not {type(frame).__name__}"
        )
    try:
        table = frame.to_arrow() if hasattr(type(frame), "to_arrow") else pa.table(frame)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise InputError(
            f"cannot read the {role} frame: {error.args[-1]}; give it one type"
        ) from error
    relation = job.register(table.rename_columns(distinct_names(table.column_names)))
    return Source("a data frame", relation, column_types(job.con, relation))


def _files(job: Job, found: Sequence[File], role: str) -> list[Source]:
    groups: dict[frozenset[str], list[tuple[File, Cells | None]]] = {}
    text_bytes = 0
    for file in steps(found, f"reading {role}"):
        with files.readable(file.name):
            reader = _reader(file)
            if reader:
                text_bytes += file.path.stat().st_size
                files.check_size(file.name, text_bytes)
            cells = reader(job, file, role) if reader else None
        if cells:
            key = frozenset(cells.table.column_names)
        else:
            key = frozenset(["", *_parquet(job, [file]).types])
        groups.setdefault(key, []).append((file, cells))
    sources = []
    for group in groups.values():
        members = [file for file, _ in group]
        parts = [cells for _, cells in group if cells]
        sources.append(_text(job, members, parts) if parts else _parquet(job, members))
    return sources


def _reader(file: File) -> Callable[[Job, File, str], Cells] | None:
    """The reader for a file, by its first bytes. Parquet needs none."""
    with file.path.open("rb") as stream:
        start = stream.read(256)
    if start.startswith(b"PAR1"):
        return None
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read
    suffixes = {suffix.lower() for suffix in Path(file.name).suffixes[-2:]}
    is_json = suffixes & {".json", ".jsonl", ".ndjson"} or start.startswith((b'{"', b"[{"))
    return jsonlines.read if is_json else delimited.read


def _parquet(job: Job, members: Sequence[File]) -> Source:
    paths = ", ".join(literal(file.pattern) for file in members)
    relation = f"read_parquet([{paths}], union_by_name = true)"
    try:
        return Source(_name(members), relation, column_types(job.con, relation))
    except duckdb.Error as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"cannot read {_name(members)} as Parquet: {reason}") from error


def _text(job: Job, members: Sequence[File], parts: Sequence[Cells]) -> Source:
    def place(index: int) -> str:
        for part in parts:
            if index < part.table.num_rows:
                break
            index -= part.table.num_rows
        return part.place(index)

    table = pa.concat_tables([part.table for part in parts], promote_options="default")
    relation = job.register(table)
    cells = replace(parts[0], table=table, place=place)
    return Source(_name(members), relation, column_types(job.con, relation), cells=cells)


def _name(members: Sequence[File]) -> str:
    return members[0].name + (f" and {len(members) - 1} more" if len(members) > 1 else "")
