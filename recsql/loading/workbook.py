"""Reading one sheet of a workbook as text cells."""

import zipfile
from datetime import date

from python_calamine import CalamineError, CalamineWorkbook

from recsql.errors import InputError
from recsql.loading import files, grid
from recsql.loading.files import File
from recsql.loading.grid import Cells, Row
from recsql.loading.job import Job
from recsql.loading.names import listed, simplified


def read(job: Job, file: File, role: str) -> Cells:
    if zipfile.is_zipfile(file.path):
        with zipfile.ZipFile(file.path) as archive:
            files.check_size(file.name, sum(entry.file_size for entry in archive.infolist()))
    try:
        with file.path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheet = book.get_sheet_by_name(_sheet_name(book, file.name, role, job.options.sheet))
    except CalamineError as error:
        raise InputError(f"cannot read {file.name} as a workbook: {error}") from error

    def read_rows() -> list[Row]:
        values = sheet.to_python()
        top = sheet.start[0] + 1 if sheet.start else 1
        return [Row(line, [_text(value) for value in row]) for line, row in enumerate(values, top)]

    rows = list(grid.filled(read_rows()))
    head = rows[: grid.HEAD_ROWS]
    layout = grid.find_layout(file.name, head, role, job.columns, job.options.header)
    if len(book.sheet_names) > 1:
        job.notes.append(f"{file.name}: read sheet {sheet.name!r}")
    table = grid.to_table(file.name, rows, layout)
    return grid.as_cells(file.name, table, layout, read_rows, job.notes)


def _sheet_name(book: CalamineWorkbook, name: str, role: str, wanted: str | None) -> str:
    """The sheet asked for, or the one named after the role, or the only one with cells."""
    names = book.sheet_names
    matches = [sheet for sheet in names if simplified(sheet) == simplified(wanted or role)]
    if not matches and not wanted:
        matches = [sheet for sheet in names if book.get_sheet_by_name(sheet).height] or names[:1]
    if len(matches) != 1:
        raise InputError(f"{name} has the sheets {listed(names)}: name the {role} with sheet=")
    return matches[0]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else str(value)
