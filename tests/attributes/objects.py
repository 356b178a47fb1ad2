"""Small sets of objects, as `id, attribute, value` rows and as arrays."""

import duckdb
import numpy as np
from hypothesis import strategies as st

from recsql.attributes import Attributes
from recsql.runtime.sqlfiles import script

WORKED_EXAMPLE = [
    (number, value[0], value)
    for number, values in enumerate(
        ["A1 B1 C1", "A2 B1 C1", "A2 B2 C2", "A3 B3 C2", "A4 B3 C3", "A4 B2 C3"], 1
    )
    for value in values.split()
]

N_OBJECTS = 12
# Lone attributes, missing values, sets of values and objects with nothing all come up.
any_rows = st.lists(
    st.tuples(st.integers(0, N_OBJECTS - 1), st.sampled_from("ABC"), st.sampled_from("wxyz")),
    min_size=1,
    max_size=60,
)


def connection_with(rows):
    con = duckdb.connect()
    con.execute("CREATE SCHEMA recsql;" + script("macros/coupling/install"))
    con.execute("CREATE TABLE attributes (id INTEGER, attribute VARCHAR, value VARCHAR)")
    con.execute(
        "INSERT INTO attributes SELECT unnest(?), unnest(?), unnest(?)",
        [list(column) for column in zip(*rows, strict=True)],
    )
    return con


def similarity_matrix(rows, n_objects=N_OBJECTS):
    """The macro's similarities, with zeros on the diagonal."""
    matrix = np.zeros((n_objects, n_objects))
    pairs = connection_with(rows).sql("FROM recsql.coupled_similarity('attributes')").fetchall()
    for a, b, similarity in pairs:
        matrix[a, b] = matrix[b, a] = similarity
    return matrix


def as_arrays(rows, n_objects=N_OBJECTS):
    names = sorted({name for _, name, _ in rows})
    values = {value: at for at, value in enumerate(sorted({row[1:] for row in rows}))}
    owners, held = np.array(sorted({(row[0], values[row[1:]]) for row in rows})).T
    return Attributes(
        indptr=np.searchsorted(owners, np.arange(n_objects + 1)),
        values=held.astype(np.int32),
        attribute_of=np.array([names.index(name) for name, _ in values], np.int32),
        position=np.full(len(values), np.nan, np.float32),
        names=names,
    )


def books(n_books, seed=0):
    """Long-tailed authors, who tend to keep to a publisher and a decade."""
    random = np.random.default_rng(seed)
    authors = (random.random(n_books) ** 2 * n_books / 3).astype(int)
    publishers = (authors * 7 + random.integers(0, 3, n_books)) % 40
    decades = (authors + random.integers(0, 3, n_books)) % 10
    columns = {"author": authors, "publisher": publishers, "decade": decades}
    return [
        (book, name, str(value))
        for name, values in columns.items()
        for book, value in enumerate(values)
    ]
