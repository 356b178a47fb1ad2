"""Whatever the csv module writes, in any dialect, loads as the same rows."""

import csv
import io
import re

import duckdb
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from recsql.loading import load
from tests.loading.reading import rows

ids = st.one_of(
    st.integers(-(2**64), 2**64).map(str),
    st.text("017.e+#xé€,;|:\t\"'\\ \n", min_size=1, max_size=6).map(str.strip).filter(bool),
).filter(lambda id: not re.fullmatch(r"\.|\d+[.,]0+", id))  # a missing id, and 7.0 for 7
ratings = st.lists(st.tuples(ids, ids, st.integers(1, 40).map(lambda n: n / 4)), min_size=1)


@pytest.mark.usefixtures("sources_only")
@settings(max_examples=50, phases=[Phase.generate])  # shrinking takes minutes
@given(
    written=ratings,
    plain_rows=st.sampled_from([0, 120]),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Ratings; May, 2024\n\n", "# export\n"]),
)
def test_round_trip(
    tmp_path_factory, written, plain_rows, separator, quoting, line_end, decimal, encoding, title
):
    written = [("1", "2", 3.0)] * plain_rows + written
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerow(["user", "item", "rating"])
    writer.writerows((user, item, str(r).replace(".", decimal)) for user, item, r in written)
    path = tmp_path_factory.mktemp("round_trip") / "ratings.csv"
    path.write_bytes((title + text.getvalue()).encode(encoding))
    with duckdb.connect() as con:
        load(con, path, columns={"rating": "rating"}, scale=(0.25, 10))
        assert rows(con, "user_id::VARCHAR, item_id::VARCHAR, rating") == written
