"""Reading a backtest's `cutoff` and `horizon`, in whichever form they come."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

import duckdb

from recsql.errors import OptionError
from recsql.runtime.sqlfiles import script
from recsql.store.database import scalar

_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")
_UNIX_SECONDS = re.compile(r"\d{9,10}(\.\d*)?")


def as_instant(cutoff: Any) -> str:
    """ISO text in UTC, as the log's times are. A date is the midnight that starts it."""
    text = str(cutoff).strip()
    try:
        if _UNIX_SECONDS.fullmatch(text):
            instant = datetime.fromtimestamp(float(text), UTC)
        else:
            instant = datetime.fromisoformat(text)
    except ValueError:
        raise OptionError(
            f"cutoff must be a date or a time, such as 2024-06-30 or 2024-06-30T18:00, not {text!r}"
        ) from None
    return str(instant.astimezone(UTC).replace(tzinfo=None) if instant.tzinfo else instant)


def as_interval(horizon: Any) -> str:
    """Text that DuckDB reads as an INTERVAL. A bare number counts days."""
    text = str(horizon).strip()
    if isinstance(horizon, timedelta):
        text = f"{horizon.days} days {horizon.seconds} seconds"
    elif _NUMBER.fullmatch(text):
        text += " days"
    with duckdb.connect() as con:
        if scalar(con, script("queries/evaluation/is_horizon"), [text]):
            return text
    raise OptionError(
        f"horizon must be a length of time, such as '28 days' or '1 month', not {str(horizon)!r}"
    )


def in_words(instant: datetime) -> str:
    return f"{instant:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
