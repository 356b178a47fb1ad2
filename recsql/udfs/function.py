"""An Arrow UDF, as SQL and a fit both call it."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, wraps

import duckdb
import pyarrow as pa
from duckdb import ColumnExpression, FunctionExpression
from duckdb import DuckDBPyConnection as Connection
from duckdb.func import FunctionNullHandling, PythonUDFType

from recsql.runtime.sqlfiles import script
from recsql.store.database import scalar

_raised: ContextVar[list[BaseException]] = ContextVar("raised")


@dataclass(frozen=True)
class ArrowFunction:
    name: str
    batch: Callable[..., pa.Array]
    parameters: tuple[str, ...]
    result: str
    nulls: FunctionNullHandling = FunctionNullHandling.DEFAULT

    def register(self, con: Connection) -> None:
        """Offer the function to SQL on this connection's database, unless it is there already."""
        if not scalar(con, script("queries/udfs/is_registered"), [self.name]):
            self._create(con, self.batch)

    def __call__(self, *arguments: pa.Array) -> pa.Array:
        """The function's results, through DuckDB. An error keeps its Python type."""
        table = pa.table(list(arguments), names=[f"argument_{n}" for n in range(len(arguments))])
        call = FunctionExpression(self.name, *map(ColumnExpression, table.column_names))
        raised: list[BaseException] = []
        with _host(self).cursor() as cursor, _raised.set(raised):
            try:
                return cursor.from_arrow(table).select(call).to_arrow_table()[0].chunk(0)
            except duckdb.Error as error:
                raise (raised[0] if raised else error) from None

    def _create(self, con: Connection, batch: Callable[..., pa.Array]) -> None:
        con.create_function(
            self.name,
            batch,
            [con.sqltype(name) for name in self.parameters],
            con.sqltype(self.result),
            type=PythonUDFType.ARROW,
            null_handling=self.nulls,
            side_effects=True,
        )


@cache
def _host(function: ArrowFunction) -> Connection:
    """A database of the function's own, outside the fit's transaction.

    With one thread, DuckDB calls on the caller's, where Ctrl-C and the thread limit apply.
    """

    @wraps(function.batch)
    def noting_errors(*columns: pa.Array) -> pa.Array:
        try:
            return function.batch(*columns)
        except BaseException as error:
            _raised.get().append(error)
            raise

    con = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    function._create(con, noting_errors)
    return con
