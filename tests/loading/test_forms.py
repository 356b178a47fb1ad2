"""The table of file forms in docs/files.md: the same rows, or a message that names the cause."""

import bz2
import gzip
import io
import json
import lzma
import sqlite3
import zipfile
from compression import zstd
from contextlib import closing

import duckdb
import openpyxl
import pytest

from recsql.errors import InputError
from recsql.loading import load
from tests.loading.reading import rows

pytestmark = pytest.mark.usefixtures("sources_only")

HEADER = "user_id,item_id,rating\n"
BODY = "José,007,4.5\nann,12,3\nbob,007,1.5\n"
ROWS = [("José", "007", 4.5), ("ann", "12", 3.0), ("bob", "007", 1.5)]


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def quoted(separator):
    return each_line(lambda line: separator.join(f'"{cell}"' for cell in line.split(",")))


def no_header(text):
    return text.removeprefix(HEADER)


def records(text):
    header, *lines = (line.split(",") for line in text.splitlines())
    return [dict(zip(header, [*cells[:2], float(cells[2])], strict=True)) for cells in lines]


def workbook(text, above=(), other_sheet=None, state="visible"):
    book = openpyxl.Workbook()
    if other_sheet:
        book.create_sheet("Notes", 0).append(other_sheet)
        book.active = 1
        book["Notes"].sheet_state = state
    for row in [*above, HEADER.strip().split(","), *(list(r.values()) for r in records(text))]:
        book["Sheet"].append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


FORMS = {
    "clean": str,
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "bars": lambda t: t.replace(",", "|"),
    "double colons": lambda t: t.replace(",", "::"),
    "spaces": lambda t: t.replace(",", " "),
    "aligned with spaces": each_line(lambda line: "".join(c.center(9) for c in line.split(","))),
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "no header": no_header,
    "no header, double colons": lambda t: no_header(t).replace(",", "::"),
    "no header, spaces": lambda t: no_header(t).replace(",", " "),
    "no header, decimal commas": lambda t: no_header(t).replace(",", ";").replace(".", ","),
    "no header, comments": lambda t: "# made on 1 May, 2024\nRatings\n" + no_header(t),
    "no header, comments with commas": lambda t: (
        "# May, June\n# user, item, rating, time\n" + no_header(t).replace(",", "\t")
    ),
    "no header, terse comments": lambda t: "#export\n#v2,2024\n" + no_header(t),
    "all quoted": quoted(","),
    "padded quotes": quoted(" , "),
    "padded": lambda t: t.replace(",", " ,\xa0"),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "mixed line ends": lambda t: t.replace("3\n", "3\r\n"),
    "no last line end": str.rstrip,
    "blank rows": lambda t: "\n" + t.replace("3\n", "3\n\n  \n,,\n") + "\n",
    "separator at line ends": each_line(lambda line: line + ","),
    "title": lambda t: "Ratings, by customer\n\n" + t,
    "title padded by a spreadsheet": lambda t: "Ratings,,\n,,\n" + t,
    "title of two lines in quotes": lambda t: '"Ratings\nof May",,\n' + t,
    "sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "commented header": lambda t: "# export\n# " + t,
    "group names": lambda t: "who,what,how\n" + t,
    "columns reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "pandas index": lambda t: "".join(f"{n or ''},{x}\n" for n, x in enumerate(t.splitlines())),
    "utf-8 with mark": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.encode("utf-16"),
    "utf-16 big-endian": lambda t: ("\ufeff" + t).encode("utf-16-be"),
    "utf-16 without mark": lambda t: t.encode("utf-16-le"),
    "utf-32": lambda t: t.encode("utf-32"),
    "windows-1252": lambda t: t.encode("cp1252"),
    "gzip": lambda t: gzip.compress(t.encode()),
    "bzip2": lambda t: bz2.compress(t.encode()),
    "bzip2 at level 1": lambda t: bz2.compress(t.encode(), 1),
    "zstd": lambda t: zstd.compress(t.encode()),
    "xz": lambda t: lzma.compress(t.encode()),
    "json lines": lambda t: "\n".join(map(json.dumps, records(t))),
    "json array": lambda t: json.dumps(records(t)),
    "xlsx": workbook,
    "xlsx with a title": lambda t: workbook(t, above=[[], ["Ratings"], []]),
    "xlsx with another sheet": lambda t: workbook(t, other_sheet=["Read me"]),
    "xlsx with a hidden sheet": lambda t: workbook(t, (), ["user", "item", "stars", "x"], "hidden"),
}


# Short files are read by the csv module, and long ones by DuckDB.
@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_rows(con, write, form, copies):
    load(con, write(FORMS[form](HEADER + BODY * copies)))
    assert rows(con) == ROWS * copies


@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize(
    ("line", "is_last", "cause"),
    [
        ("ann,12", False, "expected 3 fields but found 2"),
        ("ann,12,3,extra", False, "expected 3 fields but found 4"),
        ("ann,12,3,extra", True, "expected 3 fields but found 4"),
        ("3 rows exported", True, "expected 3 fields but found 1"),
        ("3 rows exported,,", True, "footer"),
        ("Total,,9", True, "totals"),
        ("ann,12,five", False, "'five' in column 'rating' is not a rating"),
        (",12,3", False, "has no id"),
        ('ann,12,"3', False, "quoted field is not closed"),
        ('ann,12,"3', True, "quoted field is not closed"),
        (HEADER.strip(), False, "the header appears again"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_loaded(con, write, line, is_last, cause, copies):
    above = HEADER + '\n"two\nlines",1,1\n' + BODY * copies
    number = above.count("\n") + 1
    with pytest.raises(InputError, match=f"line {number}: .*{cause}"):
        load(con, write(f"{above}{line}\n{'' if is_last else BODY}"))
    assert con.execute("FROM duckdb_tables()").fetchall() == []


def test_a_ragged_first_line_is_not_taken_for_a_title(con, write):
    with pytest.raises(InputError, match="line 1: expected 3 fields but found 2"):
        load(con, write("1,2\n" + BODY))


def test_a_bad_cell_in_a_workbook_is_named_by_its_row(con, tmp_path):
    book = openpyxl.Workbook()
    for row in [[], ["user", "item", "stars"], [1, 2, 3], [1, 3, "five"]]:
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    with pytest.raises(InputError, match="line 4: 'five'"):
        load(con, tmp_path / "r.xlsx")


def test_two_sheets_of_ratings_need_the_option(con, write):
    path = write(workbook(HEADER + BODY, other_sheet=["user", "item"]), "r.xlsx")
    with pytest.raises(InputError, match=r"'Notes', 'Sheet'.*sheet="):
        load(con, path)
    load(con, path, sheet="sheet")
    assert rows(con) == ROWS


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('id;title\n1;"A \\"B\\"; C"\n2;D\n', 'A "B"; C'),
        ('id,title\n1,"C:\\"\n2,D\n', "C:\\"),
        ('id\ttitle\n1\t"B" is for\n2\tD\n', '"B" is for'),
        ('id::title\n1::"B", a: b\n2::D\n', '"B", a: b'),
        ('id,title\n1,12" single\n2,D\n', '12" single'),
        ('id,title\n1,"two\n  lines"\n2,D\n', "two\n  lines"),
    ],
)
def test_quotes(con, write, text, title):
    load(con, items=write(text))
    assert con.execute("FROM recsql.items ORDER BY 1").fetchall() == [(1, title), (2, "D")]


@pytest.mark.parametrize("name", ["à", "Größe süß", "€5 “ok” ½", "Ærø", "ÉTÉ", "Coração", "Žižek"])
def test_windows_1252_is_never_taken_for_a_neighbour(con, write, name):
    report = load(con, write(f"{HEADER}{name},1,5\n".encode("cp1252")))
    assert rows(con) == [(name, 1, 5)]
    assert "Windows-1252" in str(report)


def test_lines_added_in_another_encoding(con, write):
    load(con, write(f"{HEADER}Zoë Ávila,1,5\n".encode() + "José,1,4\n".encode("cp1252")))
    assert rows(con, "user_id") == [("Zoë Ávila",), ("José",)]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Мир", "cp1251"), ("映画好き", "cp932"), ("José", "cp850"), ("José", "mac_roman")],
)
def test_other_scripts_need_their_encoding(con, write, name, encoding):
    path = write(f"{HEADER}{name},1,5\n".encode(encoding))
    with pytest.raises(InputError, match="name its encoding"):
        load(con, path)
    load(con, path, encoding=encoding)
    assert rows(con) == [(name, 1, 5)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_no_break_space_inside_an_id_is_kept(con, write, encoding):
    ratings = write(f"{HEADER}a\xa0b,1\xa0000,5\na b,1000,4\n".encode(encoding))
    load(con, ratings, items=write("id,title\n1\xa0000,Up\n1000,Heat\n".encode(encoding), "i.csv"))
    found = con.execute(
        "SELECT user_id, item_id, title FROM recsql.rating_rows NATURAL JOIN recsql.items"
    )
    assert sorted(found.fetchall()) == [("a b", "1000", "Heat"), ("a\xa0b", "1\xa0000", "Up")]


@pytest.mark.parametrize(
    "written", ["2024-01-31 6:30 PM", "2024.01.31 18:30", "1/31/2024, 6:30:00 PM", "31.01.24 18:30"]
)
def test_times_as_people_write_them(con, write, written):
    load(con, write(f"user;item;date\n1;2;{written}\n"))
    assert rows(con, "rated_at::VARCHAR") == [("2024-01-31 18:30:00",)]


def test_an_attribute_that_names_another_id_keeps_its_spelling(con, write):
    load(con, items=write("id,parent_id\na\xa01,\nb,a\xa01\n"))
    children = "SELECT c.item_id FROM recsql.items c JOIN recsql.items p ON c.parent_id = p.item_id"
    assert con.execute(children).fetchall() == [("b",)]


def test_a_database_file_is_named_for_what_it_is(con, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as other:
        other.execute("CREATE TABLE ratings (user, item)")
    with pytest.raises(InputError, match=r"shop\.db is a SQLite database: export"):
        load(con, tmp_path / "shop.db")
    duckdb.connect(tmp_path / "shop.duckdb").close()
    with pytest.raises(InputError, match="is a DuckDB database"):
        load(con, tmp_path / "shop.duckdb")


def zipped(content):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export.csv", content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", HEADER, "holds no ratings"),
        ("a.csv.gz", gzip.compress(BODY.encode())[:-9], "cannot read"),
        ("a.zip", zipped(BODY)[:-30], "cannot read"),
        ("a.xlsx", zipped(BODY), "as a workbook"),
        ("a.parquet", b"PAR1 cut short", "as Parquet"),
        ("a.jsonl", '{"user": 1, "item": 2}\n{"user": 1,\n', "line 2: not JSON"),
        ("a.jsonl", '{"user": 1, "item": 2}\n[1, 2]\n', "line 2: expected an object"),
        ("a.bin", bytes(range(256)) * 9, "encoding"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_named(con, write, name, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load(con, write(content, name))
    assert name in str(caught.value)
