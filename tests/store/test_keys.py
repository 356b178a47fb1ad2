"""The macros that read a caller's id as a stored one."""

import duckdb
import pytest

from recsql.store import schema

UUID = "'0b7e1f2c-3a4d-4e5f-8a9b-0c1d2e3f4a5b'"
CASES = {
    "BIGINT": {"7": ["7", "'7'", "7.0", "7.0::DOUBLE", "7::UTINYINT"], "-70": ["'-70'"]},
    "UBIGINT": {str(2**64 - 1): [f"'{2**64 - 1}'", str(2**64 - 1)]},
    "HUGEINT": {str(10**30 + 1): [f"'{10**30 + 1}'", str(10**30 + 1)]},
    "DECIMAL(9,2)": {"7.50": ["7.5", "'7.5'", "'7.500'", "7.5::DOUBLE"], "7.00": ["7", "'7'"]},
    "UUID": {UUID.strip("'"): [UUID, f"{UUID}::UUID"]},
    "BLOB": {r"\xFFa": [r"'\xFFa'", r"'\xFFa'::BLOB"]},
    "VARCHAR": {"007": ["'007'"], "7": ["7"], " 7": ["' 7'"]},
}
NO_NUMBER = ["'007'", "'1e3'", "' 7'", "'7 '", "'+7'", "'1_0'", "'0x7'", "''", "'.'", "true", UUID]


def keys(id_type, given):
    with duckdb.connect() as con:
        con.execute("CREATE SCHEMA recsql")
        con.execute(schema._key_macro("_user_key", id_type))
        calls = ", ".join(f"recsql._user_key({value})::VARCHAR" for value in given)
        return set(con.sql(f"SELECT {calls}").fetchall()[0])


@pytest.mark.parametrize("id_type", CASES)
def test_an_id_is_found_in_each_type_that_holds_it_exactly(id_type):
    for stored, given in CASES[id_type].items():
        assert keys(id_type, given) == {stored}


@pytest.mark.parametrize(
    ("id_type", "rounded"),
    [("BIGINT", ["7.4", "'7.4'", "7.4::DOUBLE", str(2**63)]), ("DECIMAL(9,2)", ["7.504"])],
)
def test_what_only_casts_to_an_id_is_unknown(id_type, rounded):
    assert keys(id_type, NO_NUMBER + rounded) == {None}
