"""Reading sources as users or items: one row per id, with typed attribute columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from recsql.errors import InputError
from recsql.loading import ids, values
from recsql.loading.job import Job, column_types
from recsql.loading.names import ID_OF, distinct_names, simplified
from recsql.loading.sources import Source
from recsql.loading.store import ATTRIBUTE_TABLES, Stored
from recsql.sqlfiles import identifier

_CODES = re.compile(r"zip|postal|postcode|plz|phone|fax|isbn|^(ean|upc|barcode)")


@dataclass(frozen=True)
class _Part:
    query: str  # one row per id
    names: list[str]
    id_column: str
    title: str | None


def load_attributes(job: Job, role: str, sources: Sequence[Source], before: Stored | None) -> Stored:
    """Join the sources by id. They are copied, unless all are tables in this database."""
    key, table = ID_OF[role], ATTRIBUTE_TABLES[role]
    if not sources:
        raise InputError(f"{role} is an empty list")
    parts: list[_Part] = []
    for source in sorted(sources, key=lambda source: -len(source.types)):
        parts.append(_part(job, role, source, [name for part in parts for name in part.names]))
    first, *others = _same_ids(job, key, [f"({part.query})" for part in parts])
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


def _part(job: Job, role: str, source: Source, taken: Sequence[str]) -> _Part:
    """One source with one row per id. A column in which an id has several values is a list."""
    key, columns = ID_OF[role], list(source.types)
    id_column = job.columns.find_id(role, columns) or (None if source.has_header else columns[0])
    if id_column is None:
        raise ids.not_found(source, key)
    if not source.in_place and not source.has(job, "true"):
        raise InputError(f"{source.name} holds no {role}")
    columns.remove(id_column)
    title = job.columns.find("title", columns) if role == "items" else None
    names = dict(zip(columns, distinct_names(columns, [key, *taken]), strict=True))

    typed = [f"{ids.expression(job, source, id_column)} AS {key}"]
    for column, name in names.items():
        value = identifier(column) if column == title else _typed(job, source, column)
        typed.append(f"{value} AS {identifier(name)}")
    rows = f"(FROM (SELECT {', '.join(typed)} FROM {source.relation}) WHERE {key} IS NOT NULL)"

    varying = _varying(job, key, rows, list(names.values())) - {names.get(title or "")}
    kinds = column_types(job.con, rows)
    merged = [key, *(_merged(name, kinds[name], name in varying) for name in names.values())]
    query = f"SELECT {', '.join(merged)} FROM {rows} GROUP BY {key}"
    return _Part(query, list(names.values()), id_column, names.get(title or ""))


def _typed(job: Job, source: Source, column: str) -> str:
    name = identifier(column)
    if source.types[column] != "VARCHAR":
        return name
    is_code = _CODES.search(simplified(column))
    if source.cells is None or is_code or not source.has(job, values.is_present(column)):
        return values.as_text(column)
    plain = [values.INTEGER, *values.NUMBERS, values.BOOLEAN]
    if reading := values.choose(job, source, column, plain):
        return reading.of(column)
    if reading := values.choose(job, source, column, values.DATES):
        moment = f"({reading.of(column)})"
        return moment if source.has(job, f"{moment} <> {moment}::DATE") else f"{moment}::DATE"
    share, place, value = values.best_misfit(job, source, column, values.NUMBERS + values.DATES)
    if share > 0.5:
        job.notes.append(f"{place}: {value!r} is unlike the rest, so column {column!r} is text")
    return values.as_text(column)


def _varying(job: Job, key: str, rows: str, names: Sequence[str]) -> set[str]:
    """The columns in which some id has more than one value."""
    if not names:
        return set()
    differs = ", ".join(f"min({name}) <> max({name})" for name in map(identifier, names))
    per_id = f"SELECT {differs} FROM {rows} GROUP BY {key}"
    flags = job.con.execute(f"SELECT bool_or(COLUMNS(*)) FROM ({per_id})").fetchall()[0]
    return {name for name, flag in zip(names, flags, strict=True) if flag}


def _merged(column: str, kind: str, varies: bool) -> str:
    name = identifier(column)
    if not varies:
        return f"max({name}) AS {name}"
    every = f"list({name}) FILTER ({name} IS NOT NULL)"
    every = f"flatten({every})" if kind.endswith("[]") else every
    return f"list_sort(list_distinct({every})) AS {name}"


def _same_ids(job: Job, key: str, relations: Sequence[str]) -> list[str]:
    kind = ids.common_type(job.con, key, relations)
    return [f"({ids.retyped(job.con, relation, {key: kind})})" for relation in relations]


def _updated(job: Job, key: str, old: str, new: str) -> str:
    """Old and new rows together. Where both give a value, the new one counts."""
    relations = _same_ids(job, key, [old, new])
    kinds = [column_types(job.con, relation) for relation in relations]
    lists = {name.lower() for each in kinds for name, kind in each.items() if kind.endswith("[]")}
    selects = []
    for age, (relation, types) in enumerate(zip(relations, kinds, strict=True)):
        columns = [
            f"CASE WHEN {identifier(name)} IS NOT NULL THEN [{identifier(name)}] END"
            f" AS {identifier(name)}"
            if name.lower() in lists and not kind.endswith("[]")
            else identifier(name)
            for name, kind in types.items()
            if age == 0 or job.con.sql(f"FROM {relation} WHERE {identifier(name)} NOTNULL").fetchmany()
        ]
        selects.append(f"SELECT {', '.join(columns)}, {age} AS _recsql_age FROM {relation}")
    return (
        "SELECT arg_max(COLUMNS(* EXCLUDE _recsql_age), _recsql_age) "
        f"FROM ({' UNION ALL BY NAME '.join(selects)}) GROUP BY {key}"
    )
