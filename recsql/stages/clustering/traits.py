"""The user attributes that set each cluster apart."""

from duckdb import DuckDBPyConnection as Connection

from recsql.attributes import long_form
from recsql.runtime.sqlfiles import script

MOST_TRAITS = 5
# Fewer holders would describe individuals, and traits go into published snapshots.
FEWEST_HOLDERS = 5
# On large data the smallest difference is significant, but it sets nobody apart.
LEAST_LIFT = 1.1


def store_traits(con: Connection, model: str) -> None:
    """Fill recsql.model_traits for a model whose users are stored.

    A value is a trait when the 2 × 2 table (in the cluster or not, holds it or not) has

        Σ seen · ln(seen / expected) > ln(number of cluster and value pairs) + 1

    which is a G-test under which unrelated attributes give a trait in under one fit of ten.
    """
    con.execute("DELETE FROM recsql.model_traits WHERE model = ?", [model])
    con.execute(f"CREATE OR REPLACE TEMP VIEW _recsql_held AS {long_form(con, 'user')}")
    limits = {
        "most_traits": MOST_TRAITS,
        "fewest_holders": FEWEST_HOLDERS,
        "least_lift": LEAST_LIFT,
    }
    con.execute(script("queries/stages/clustering/cluster_traits"), limits | {"model": model})
    con.execute("DROP VIEW _recsql_held")
