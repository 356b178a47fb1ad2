"""`recsql.report`."""

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import OptionError
from recsql.reporting.contents import gather
from recsql.store import database, files, snapshots
from recsql.store.copying import in_current_format
from recsql.store.database import Database
from recsql.store.database_errors import explained
from recsql.store.replacing import replacing
lazy from recsql.reporting import page


@dataclass(frozen=True)
class Report:
    """The page, the verdict in a line, and the file if one was written. Notebooks show the page."""

    html: str
    verdict: str
    path: Path | None

    def __str__(self) -> str:
        return f"{self.verdict}\nWrote {self.path}." if self.path else self.verdict

    __repr__ = __str__

    def _repr_html_(self) -> str:
        # A frame of its own keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="recsql report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 900px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def report(
    db: Database, output: str | os.PathLike[str] | None = None, model: str = "default"
) -> Report:
    """A page on one model that needs no network, written to `output` if that is given.

    The verdict rests on the evaluations in `recsql.metrics`. With none there, one is run, which
    takes longer than a fit. The database is only read.
    """
    try:
        render = page.render
    except ImportError as error:
        raise OptionError(
            "report needs plotly and jinja2: in recsql's checkout, run pip install '.[report]'"
        ) from error
    with database.reading(db) as given, in_current_format(given) as con:
        target = None if output is None else _checked_target(given, output)
        snapshots.check_nobody_was_erased(con, model)
        contents = gather(con, model)
    html = render(contents)
    if target is not None:
        with explained(target), replacing(target) as draft:
            draft.write_text(html, encoding="utf-8")
    return Report(html, contents.headline, target)


def _checked_target(con: Connection, output: str | os.PathLike[str]) -> Path:
    """Insisting on the suffix keeps a slip of the hand from replacing a database or a data file."""
    target = Path(os.path.realpath(Path(output).expanduser()))
    paths = con.execute("SELECT path FROM duckdb_databases() WHERE path IS NOT NULL").fetchall()
    if target.exists() and any(Path(path).exists() and target.samefile(path) for (path,) in paths):
        raise OptionError(f"{output} is the database itself: write the report to another file")
    if target.suffix.lower() not in (".html", ".htm") or target.is_dir():
        raise OptionError(f"the report needs a file whose name ends in .html, not {target}")
    if not target.parent.is_dir():
        raise OptionError(f"the folder {target.parent} does not exist: make it first")
    files.check_writable(target)
    return target
