"""Opening a file, frame or table as something that SQL can read."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import delimited, files, frames, jsonlines, parquet, shapes, workbook
from recsql.loading.files import File
from recsql.loading.grid import Cells, Row
from recsql.loading.job import Job, column_types
from recsql.runtime.parsing import inline
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import filled, identifier, literal, script

_EXPORT = "export its table as CSV or Parquet"
_NOT_READ = {
    rb"SQLite format 3\0": f"a SQLite database: {_EXPORT}",
    rb".{8}DUCK..\0\0": "a DuckDB database: load into it, naming a table as the source",
    rb"ARROW1\0\0": f"an Arrow or Feather file: {_EXPORT}, or load it as a data frame",
    rb"\x80[\x02-\x05]|\x93NUMPY": f"a pickle or NumPy file: {_EXPORT}",
    rb"%PDF-\d": f"a PDF document: {_EXPORT}",
    rb".{257}ustar[\0 ]|7z\xbc\xaf|Rar!\x1a": "a tar, 7z or RAR archive: unpack it first",
}


@dataclass(frozen=True)
class Source:
    name: str
    relation: str  # what follows FROM
    types: dict[str, str]
    in_place: bool = False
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
            sources.append(_reshaped(job, table, role))
        elif isinstance(one, str | os.PathLike):
            found += files.find(os.fspath(one), role, job.scratch)
        else:
            relation = job.register(frames.as_arrow(one, role))
            frame = Source("a data frame", relation, column_types(job.con, relation))
            sources.append(_reshaped(job, frame, role))
    sources += _files(job, found, role)
    for source in sources:
        job.columns.saw(source.types)
    return sources


def find_table(job: Job, name: str) -> Source | None:
    rows = job.con.execute(script("queries/loading/find_table"), {"name": name}).fetchall()
    if not rows:
        return None
    catalog, schema, table, is_here, _ = rows[0]
    # A view that named the catalog would break when the file is renamed or attached.
    path = ".".join(map(identifier, [schema, table] if is_here else [catalog, schema, table]))
    relation = path
    if is_here and schema == "main":
        look_up = f"FROM pragma_table_info({literal(f'temp.{path}')})"
        parts = {"name": literal(path), "look_up": literal(look_up)}
        relation = f"({inline('loading/stored_table', **parts)})"
    if is_here and any(row[-1] for row in rows):
        job.notes.append(f"{name}: read the stored table, not the temporary one, temp.{table}")
    in_place = is_here and schema != "recsql"  # a load replaces what recsql's own views read
    return Source(name, relation, column_types(job.con, relation), in_place, table=path)


def _reshaped(job: Job, source: Source, role: str) -> Source:
    """A typed source as it is, or as a long table of text if it is a matrix or holds baskets."""
    names = list(source.types)
    if role != "ratings" or (not job.options.shape and job.columns.is_header(role, names)):
        return source

    def rows() -> Iterator[Row]:
        yield Row(0, names)
        # The first rows tell the shape, so the rest may never be read.
        for start, limit in ((0, "1000"), (1000, "ALL")):
            parts = {"source": source.relation, "start": str(start), "limit": limit}
            found = job.con.execute(filled("queries/loading/text_rows", **parts)).fetchall()
            yield from (Row(n, list(cells)) for n, cells in enumerate(found, start + 1))

    cells = shapes.as_long(job, shapes.Sheet(source.name, rows, unit="row"))
    return _text(job, source.name, [cells]) if cells else source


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
        if cells and reader is jsonlines.read:
            cells = _reshaped(job, _text(job, file.name, [cells]), role).cells
        if cells:
            key = frozenset(cells.table.column_names)
        else:
            key = frozenset(["", *_parquet(job, [file]).types])
        groups.setdefault(key, []).append((file, cells))
    sources = []
    for group in groups.values():
        members = [file for file, _ in group]
        parts = [cells for _, cells in group if cells]
        if parts:
            sources.append(_text(job, _name(members), parts))
        else:
            sources.append(_reshaped(job, _parquet(job, members), role))
    return sources


def _reader(file: File) -> Callable[[Job, File, str], Cells] | None:
    """The reader for a file, by its first bytes. Parquet needs none."""
    with file.path.open("rb") as stream:
        start = stream.read(512)
    if start.startswith(b"PAR1"):
        return None
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read
    for signature, kind in _NOT_READ.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{file.name} is {kind}")
    suffixes = {suffix.lower() for suffix in Path(file.name).suffixes[-2:]}
    is_json = suffixes & {".json", ".jsonl", ".ndjson"} or start.startswith((b'{"', b"[{"))
    return jsonlines.read if is_json else delimited.read


def _parquet(job: Job, members: Sequence[File]) -> Source:
    relation = parquet.relation(job, _name(members), members)
    return Source(_name(members), relation, column_types(job.con, relation))


def _text(job: Job, name: str, parts: Sequence[Cells]) -> Source:
    def place(index: int) -> str:
        for part in parts:
            if index < part.table.num_rows:
                break
            index -= part.table.num_rows
        return part.place(index)

    table = pa.concat_tables([part.table for part in parts], promote_options="default")
    relation = job.register(table)
    cells = replace(parts[0], table=table, place=place)
    return Source(name, relation, column_types(job.con, relation), cells=cells)


def _name(members: Sequence[File]) -> str:
    return members[0].name + (f" and {len(members) - 1} more" if len(members) > 1 else "")
