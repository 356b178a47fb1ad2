"""Shipped SQL with gaps for what a parameter cannot carry, such as names and expressions."""

import re

from recsql.runtime.sqlfiles import script


def filled(name: str, /, **parts: str) -> str:
    """sql/<name>.sql with each `@part` replaced, as a statement that may stand in brackets.

    It is one pass, so an `@` inside a part, as in a user's column name, stays as it is.
    """
    return re.sub(r"@(\w+)", lambda gap: parts[gap[1]], script(name)).removesuffix(";")
