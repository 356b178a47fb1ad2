"""The filters and rules of a list, declared once for every function and command."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import OptionError
from recsql.runtime.options import Options, option
from recsql.runtime.sqlfiles import identifier
from recsql.serving.calls import call, to_frame
from recsql.serving.tables import as_source, offered
from recsql.serving.words import filter_ids, read_items
from recsql.store.database import Database, reading_format, registered

type Arguments = dict[str, Any]

ID_LISTS = ("allow", "deny")
TABLES = {
    "among": ("item_id",),
    "exclude": ("user_id", "item_id"),
    "groups": ("item_id", "label"),
    "boost": ("item_id", "boost"),
}


@dataclass(frozen=True)
class Filters(Options):
    allow: object = option(None, object, "Only these items.")
    deny: object = option(None, object, "Never these items.")
    among: object = option(None, object, "A table or file with item_id: only its items.")
    where: str | None = option(None, str, "A SQL condition on the loaded items, or on among.")


@dataclass(frozen=True)
class ItemRules(Filters):
    groups: object = option(None, object, "A table or file of item_id, label; or an item column.")
    max_per_group: int | None = option(None, int, "The most items of one label in a list.", low=1)
    boost: object = option(
        None, object, "A table or file of item_id, boost; or an item column. It multiplies scores."
    )


@dataclass(frozen=True)
class Rules(ItemRules):
    exclude: object = option(
        None, object, "A table or file of user_id, item_id: never that item for that user."
    )


@dataclass(frozen=True)
class OwnItems(Options):
    include_rated: bool | None = option(
        None, bool, "Also offer what a user already has. By default, as the model was fitted."
    )


@dataclass(frozen=True)
class Ranking(OwnItems):
    new_items: int | None = option(None, int, "Places kept for items with no events yet.", low=0)
    order_by: str = option("relevance", str, "What orders a list.", choices=("relevance", "rating"))
    alpha: float | None = option(None, float, "The threshold under a penalty, for this call.")
    beta: float | None = option(None, float, "The threshold under an incentive, for this call.")
    gamma: float | None = option(None, float, "The cluster average that earns the incentive.")


@dataclass(frozen=True)
class ListOptions(Ranking, Rules):
    pass


@dataclass(frozen=True)
class BasketOptions(Ranking, ItemRules):
    in_order: bool = option(False, bool, "The items are a visit, the last being the latest.")


@dataclass(frozen=True)
class TrendOptions(ItemRules):
    order_by: str = option(
        "score", str, "What sells now, or what is rising.", choices=("score", "growth")
    )


@dataclass(frozen=True)
class AudienceOptions(OwnItems, Rules):
    pass


@dataclass(frozen=True)
class Question:
    con: Connection
    format_version: int
    arguments: Arguments

    def call(self, macro: str, *arguments: Any, **named: Any) -> pl.DataFrame:
        return call(self.con, macro, *arguments, **named, **self.arguments)


@contextmanager
def asking(db: Database, kind: type[Options], options: Arguments) -> Iterator[Question]:
    """Open the database, and turn the options that are not at their defaults into SQL arguments."""
    arguments = _read(kind, options)
    with reading_format(db) as (con, version), ExitStack() as tables:
        where = arguments.pop("where", None)
        for name, value in arguments.items():
            if name in ID_LISTS:
                arguments[name] = filter_ids(con, value, name)
            elif name in TABLES:
                source = _item_column(con, name, value) if name in ("groups", "boost") else value
                table = offered(
                    con, source, name, TABLES[name], others=name == "among" and bool(where)
                )
                arguments[name] = tables.enter_context(table)
        if where is not None:
            matching = _matching(con, arguments.get("among", "recsql.items"), where)
            tables.enter_context(registered(con, "_recsql_matching", matching))
            arguments["among"] = "_recsql_matching"
        yield Question(con, version, arguments)


def _read(kind: type[Options], options: Arguments) -> Arguments:
    declared = kind.__dataclass_fields__
    for name in options:
        if name not in declared:
            raise OptionError(f"there is no option {name} here, only {', '.join(declared)}")
    checked = kind(**options) if options else None
    arguments = {}
    for name in options:
        value = getattr(checked, name)
        if value is None or (isinstance(value, str | bool) and value == declared[name].default):
            continue
        if name in ID_LISTS:
            value = read_items(value, name)
        elif name in TABLES:
            value = as_source(value, name, TABLES[name])
        arguments[name] = value
    return arguments


def _item_column(con: Connection, rule: str, source: Any) -> Any:
    """The table that a column of the loaded items stands for. Any other source stays as it is."""
    items = con.sql("FROM recsql.items")
    if not isinstance(source, str) or source.lower() not in map(str.lower, items.columns):
        return source
    rows = items.project(f"item_id, {identifier(source)} AS {TABLES[rule][1]}")
    if rows.types[1].id == "list":
        raise OptionError(f"{rule} needs one value for each item, and {source!r} holds lists")
    return as_source(rows.filter("#2 IS NOT NULL"), rule, TABLES[rule])


def _matching(con: Connection, table: str, where: str) -> Any:
    rows = con.sql(f"FROM {table}")
    try:
        return to_frame(rows.filter(where).select("item_id::VARCHAR AS item_id"))
    except duckdb.Error as error:
        raise OptionError(
            f"where must be a SQL condition on {', '.join(rows.columns)}: "
            + str(error).partition("\n")[0]
        ) from error
