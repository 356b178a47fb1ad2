-- The caller's table `pairs` → _given: each row as a struct, with its ids and its place; _askers.
_given AS MATERIALIZED (
    SELECT
        _p AS pair,
        recsql._user_key(_p.user_id) AS user_id,
        recsql._item_key(_p.item_id) AS item_id,
        row_number() OVER () AS place
    FROM query_table(pairs) AS _p
),

_askers AS (FROM recsql._askers('_given')),
