"""A model's name, and the options that it was last fitted with."""

import json
from dataclasses import fields
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import OptionError
from recsql.fitting.settings import FitOptions


def check_name(model: Any) -> None:
    if not isinstance(model, str) or not model.strip():
        raise OptionError(f"model must be a name, not {model!r}")


def stored_options(con: Connection, model: str) -> dict[str, Any]:
    """Empty if there is no such model."""
    found = con.execute("SELECT options FROM recsql.model_info WHERE model = ?", [model]).fetchall()
    return json.loads(found[0][0]) if found else {}


def for_any_predictor(options: dict[str, Any]) -> dict[str, Any]:
    """The options without the predictor's own."""
    return {f.name: options[f.name] for f in fields(FitOptions) if f.name in options}
