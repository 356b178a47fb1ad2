"""Reading one sheet of a workbook as text cells."""

import zipfile
from datetime import date

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from recsql.errors import InputError
from recsql.loading import files, grid, shapes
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
        sheet = _sheet_name(job, book, file.name, role)
        rows = _rows(book, sheet)
    except CalamineError as error:
        raise InputError(f"cannot read {file.name} as a workbook: {error}") from error
    if len(book.sheet_names) > 1:
        job.notes.append(f"{file.name}: read the {role} from sheet {sheet!r}")
    if role == "ratings" and (cells := shapes.as_long(job, shapes.Sheet(file.name, lambda: rows))):
        return cells
    head = rows[: grid.HEAD_ROWS]
    layout = grid.find_layout(file.name, head, role, job.columns, job.options.header)
    table = grid.to_table(file.name, rows, layout)
    return grid.as_cells(file.name, table, layout, lambda: rows, job.notes)


def _sheet_name(job: Job, book: CalamineWorkbook, name: str, role: str) -> str:
    """The sheet asked for or named after the role; failing that, the only one with the table.

    A hidden sheet is read only when asked for.
    """
    names, wanted = book.sheet_names, job.options.sheet
    if not wanted:
        shown = (
            sheet for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        )
        names = [sheet.name for sheet in shown] or names
    if len(names) == 1:
        return names[0]
    matches = [sheet for sheet in names if simplified(sheet) == simplified(wanted or role)]
    if not matches and not wanted:
        heads = {sheet: _rows(book, sheet, grid.HEAD_ROWS) for sheet in names}
        matches = [sheet for sheet in names if grid.known_header(heads[sheet], role, job.columns)]
        matches = matches or [sheet for sheet in names if heads[sheet]]
    if len(matches) != 1:
        raise InputError(f"{name} has the sheets {listed(names)}: name the {role} with sheet=")
    return matches[0]


def _rows(book: CalamineWorkbook, name: str, limit: int | None = None) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    numbered = enumerate(sheet.to_python(nrows=limit), sheet.start[0] + 1 if sheet.start else 1)
    return list(grid.filled(Row(line, [*map(_text, values)]) for line, values in numbered))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else str(value)
