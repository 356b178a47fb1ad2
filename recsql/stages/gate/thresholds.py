"""Choosing the gate's thresholds on a table `scored` of held-out ratings."""

import math
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import script
from recsql.stages.gate.options import GateOptions
from recsql.stages.training import Scale
from recsql.store.database import record, scalar

GRID_STEPS = 40
# A floor that is only just met on held-out ratings is missed on new ones half the time.
_MARGIN = {"standard_errors": 2.0}
# The best of thousands of cells beats a single threshold by about one standard error on noise.
GAIN_STANDARD_ERRORS = 2.0


class Thresholds(NamedTuple):
    alpha: float
    beta: float
    gamma: float


def untuned_thresholds(scale: Scale) -> Thresholds:
    """For data too small to tune on: the incentive is worth an eighth of the scale."""
    return Thresholds(
        scale.liked_from, scale.liked_from - (scale.high - scale.low) / 8, scale.liked_from
    )


def build_grid(con: Connection, scale: Scale) -> None:
    """Make the temporary table `grid`, with thresholds on round numbers."""
    step = round_step((scale.high - scale.low or 1) / GRID_STEPS)
    low = round(math.floor(round(scale.low / step, 6)) * step, 10)
    con.execute("SET VARIABLE liked_from = ?::DOUBLE", [scale.liked_from])
    con.execute(script("queries/stages/gate/grid"), {"low": low, "high": scale.high, "step": step})


def choose_thresholds(con: Connection, options: GateOptions, *, later: bool = False) -> Thresholds:
    """The best cell of `grid`, or the best single threshold if the clusters add nothing.

    If the scored ratings are `later` than the rest, standard errors are clustered by user.
    """
    con.execute(script("queries/stages/gate/evidence"), _floors(options) | {"later": later})
    if options.gate == "never":
        return _best(con, options, plain=True)
    gated = _best(con, options, plain=False)
    if options.gate == "always" or not _plain_reaches_floors(con, options):
        return gated
    plain = _best(con, options, plain=True)
    arguments = gated._asdict() | _floors(options) | {"plain": plain.alpha, "later": later}
    arguments["objective"] = options.objective
    gain = scalar(con, script("queries/stages/gate/gate_gain"), arguments)
    return gated if gain > GAIN_STANDARD_ERRORS else plain


def _best(con: Connection, options: GateOptions, *, plain: bool) -> Thresholds:
    arguments = _floors(options) | _MARGIN | {"objective": options.objective, "plain": plain}
    return Thresholds(**record(con, script("queries/stages/gate/best_cell"), arguments))


def _plain_reaches_floors(con: Connection, options: GateOptions) -> bool:
    return scalar(
        con, script("queries/stages/gate/plain_reaches_floors"), _floors(options) | _MARGIN
    )


def _floors(options: GateOptions) -> dict[str, Any]:
    return {"min_precision": options.min_precision, "min_recall": options.min_recall}


def round_step(rough: float) -> float:
    """The nearest of 1, 2, 2.5 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(rough))
    steps = [factor * power for factor in (1, 2, 2.5, 5, 10)]
    return round(min(steps, key=lambda step: abs(math.log(step / rough))), 12)
