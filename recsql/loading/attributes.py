"""Reading sources as users or items: one row per id, with typed attribute columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from recsql.errors import InputError
from recsql.loading import ids, values
from recsql.loading.job import Job, column_types
from recsql.loading.names import ID_OF, distinct_names, listed, simplified
from recsql.loading.registry import ATTRIBUTE_TABLES, Stored
from recsql.loading.sources import Source
from recsql.runtime.sqlfiles import filled, identifier
from recsql.store.database import record

_CODES = re.compile(r"zip|postal|postcode|plz|phone|fax|isbn|^(ean|upc|barcode)")
_DATE_NAMES = re.compile(r"date|birth|born|released|joined|published|created|added|since")
_PROSE = re.compile(r"description|summary|text|overview|abstract|synopsis")
_LABELS = re.compile(r"(id|code|tag|genre|category|label|topic|group|class|type)s?$")
_VECTOR = values.Reading(
    "CASE WHEN list_count(TRY_CAST(@cell AS DOUBLE[])) = len(TRY_CAST(@cell AS VARCHAR[])) "
    "THEN TRY_CAST(@cell AS DOUBLE[]) END"
)
_UNNAMED = re.compile(r"column\d+")
# What becomes of a pandas index.
_ROW_NUMBERS = ("column1", "Unnamed: 0", "__index_level_0__")


@dataclass(frozen=True)
class _Part:
    query: str  # one row per id
    names: list[str]
    id_column: str
    title: str | None


def load_attributes(
    job: Job, role: str, sources: Sequence[Source], stored: dict[str, Stored]
) -> Stored:
    """Join the sources by id. They are copied, unless all are tables in this database."""
    key, table, before = ID_OF[role], ATTRIBUTE_TABLES[role], stored.get(role)
    if not sources:
        raise InputError(f"{role} is an empty list")
    in_ratings = stored["ratings"].columns.get(key) if "ratings" in stored else None
    parts: list[_Part] = []
    for source in sorted(sources, key=lambda source: -len(source.types)):
        taken = [name for part in parts for name in part.names]
        parts.append(_part(job, role, source, _id_column(job, role, source, in_ratings), taken))
    first, *others = ids.with_one_type(job.con, key, [f"({part.query})" for part in parts])
    query = f"SELECT * FROM {first}" + "".join(f" FULL JOIN {o} USING ({key})" for o in others)
    found = {key: parts[0].id_column}
    if title := next((part.title for part in parts if part.title), None):
        found["title"] = title
    name = ", ".join(source.name for source in sources)

    if before and job.options.append:
        if before.in_place:
            raise InputError(
                f"the {role} are read in place from {before.source}, which recsql never changes: "
                "INSERT into that table, or leave out append"
            )
        query, found = _updated(job, key, table, f"({query})"), found | before.columns
    else:
        if before:
            job.notes.append(f"{name}: replaced the {role} loaded earlier")
        if all(source.in_place for source in sources):
            job.con.execute(f"DROP TABLE IF EXISTS {table}")
            return Stored(role, name, True, sources[0].relation, query, found)
    job.con.execute(f"CREATE OR REPLACE TABLE {table} AS FROM ({query}) ORDER BY {key}")
    return Stored(role, name, False, table, f"SELECT * FROM {table}", found)


def _id_column(job: Job, role: str, source: Source, in_ratings: str | None) -> str:
    named = [name for name in source.types if not _UNNAMED.fullmatch(name)]
    chosen = job.columns.chosen.get(ID_OF[role])
    if chosen and chosen in source.types:
        return chosen
    if found := job.columns.find_id(role, named, in_ratings):
        return found
    if source.has_header:
        raise ids.not_found(source, ID_OF[role])
    return next(iter(source.types))


def _part(job: Job, role: str, source: Source, id_column: str, taken: Sequence[str]) -> _Part:
    """One source with one row per id. A column in which an id has several values is a list."""
    key = ID_OF[role]
    if not source.in_place and not source.has(job, "true"):
        raise InputError(f"{source.name} holds no {role}")
    row_numbers = _ROW_NUMBERS if source.has_header else ()
    columns = [name for name in source.types if name not in (id_column, *row_numbers)]
    title = job.columns.find("title", columns) if role == "items" else None
    names = dict(zip(columns, distinct_names(columns, [key, *taken]), strict=True))

    selected = [f"{ids.expression(job, source, id_column, key)} AS {key}"]
    for column, name in names.items():
        value = typed(job, source, column, is_label=column == title)
        selected.append(f"{value} AS {identifier(name)}")
    parts = {"columns": ", ".join(selected), "source": source.relation, "key": key}
    rows = f"({filled('queries/loading/attribute_rows', **parts)})"

    varying = _varying(job, key, rows, list(names.values())) - {names.get(title or "")}
    kinds = column_types(job.con, rows)
    merged = [key, *(_merged(name, kinds[name], name in varying) for name in names.values())]
    if single := [
        name for name in names.values() if name in varying and _is_single(name, kinds[name])
    ]:
        job.notes.append(
            f"{source.name}: ids listed more than once got their median {listed(single)}"
        )
    query = filled("queries/loading/per_id", columns=", ".join(merged), rows=rows, key=key)
    return _Part(query, list(names.values()), id_column, names.get(title or ""))


def typed(job: Job, source: Source, column: str, is_label: bool) -> str:
    """The SQL that reads a column. Only a text file's columns change type."""
    name = identifier(column)
    if source.cells and not is_label and _is_vector(job, source, column):
        return _VECTOR.of(column)
    if source.types[column] != "VARCHAR":
        return name
    if source.cells is None or is_label or _CODES.search(simplified(column)):
        return values.as_text(column)
    example = source.first(job, column, values.is_present(column))
    if example is None:
        return values.as_text(column)
    dates = [values.SPREADSHEET_DAYS] if _DATE_NAMES.search(simplified(column)) else []
    numbers = [*values.NUMBERS, *values.numbers_like(example[1])]
    readings = [*dates, values.INTEGER, *numbers, values.BOOLEAN, *values.DATES]
    if reading := values.choose(job, source, column, readings):
        value = f"({reading.of(column)})"
        is_day = reading in dates + values.DATES and not source.has(job, f"{value} > {value}::DATE")
        return f"{value}::DATE" if is_day else value
    share, place, text = values.best_misfit(job, source, column, numbers + values.DATES)
    if share > 0.5:
        job.notes.append(f"{place}: {text!r} is unlike the rest, so column {column!r} is text")
    return values.as_text(column)


def _is_vector(job: Job, source: Source, column: str) -> bool:
    """Lists such as [0.5, -1]. Those of whole numbers only are more likely tags."""
    text = f"{identifier(column)}::VARCHAR"
    has_fraction = source.has(job, f"starts_with({text}, '[') AND contains({text}, '.')")
    return has_fraction and not source.has(job, values.misfit(column, _VECTOR))


def _varying(job: Job, key: str, rows: str, names: Sequence[str]) -> set[str]:
    """The columns in which some id has more than one value."""
    if not names:
        return set()
    differs = ", ".join(f"min({name}) <> max({name})" for name in map(identifier, names))
    per_id = filled("queries/loading/per_id", columns=differs, rows=rows, key=key)
    flags = job.con.execute(f"SELECT bool_or(COLUMNS(*)) FROM ({per_id})").fetchall()[0]
    return {name for name, flag in zip(names, flags, strict=True) if flag}


def _is_single(column: str, kind: str) -> bool:
    """Whether an id can have only one of these, as of a price or a vector, and unlike tags."""
    if kind.startswith("VARCHAR"):
        return kind == "VARCHAR" and bool(_PROSE.search(simplified(column)))
    return kind.startswith(("FLOAT", "DOUBLE")) or not (
        kind.endswith("[]") or _LABELS.search(simplified(column))
    )


def _merged(column: str, kind: str, varies: bool) -> str:
    name = identifier(column)
    if not varies:
        return f"max({name}) AS {name}"
    if _is_single(column, kind):
        return f"quantile_disc({name}, 0.5 ORDER BY {name} ASC) AS {name}"
    every = f"list({name}) FILTER ({name} IS NOT NULL)"
    every = f"flatten({every})" if kind.endswith("[]") else every
    return f"list_sort(list_distinct({every}), 'ASC') AS {name}"


def _updated(job: Job, key: str, old: str, new: str) -> str:
    """Old and new rows together. Where both give a value, the new one counts."""
    relations = ids.with_one_type(job.con, key, [old, new])
    kinds = [column_types(job.con, relation) for relation in relations]
    lists = {name.lower() for each in kinds for name, kind in each.items() if kind.endswith("[]")}
    selects = []
    for batch, (relation, types) in enumerate(zip(relations, kinds, strict=True)):
        counts = record(job.con, f"SELECT count(COLUMNS(*)) FROM {relation}")
        columns = []
        for column, kind in types.items():
            value = name = identifier(column)
            if not counts[column]:  # an empty column's type must not override the other's
                value = "NULL"
            elif column.lower() in lists and not kind.endswith("[]"):
                value = f"CASE WHEN {name} IS NOT NULL THEN [{name}] END"
            columns.append(f"{value} AS {name}")
        selects.append(f"SELECT {', '.join(columns)}, {batch} AS _recsql_batch FROM {relation}")
    return filled("queries/loading/newest_values", old=selects[0], new=selects[1], key=key)
