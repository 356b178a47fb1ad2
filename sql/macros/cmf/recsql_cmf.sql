-- Coupled matrix factorization of any table. It calls a Python function, so it is temporary.
--   ratings          a table with user_id, item_id, rating; the repeats of a pair count as their mean
--   user_similarity  a table with a, b, similarity, each pair once, as recsql.coupled_similarity gives
--   item_similarity  the same for items
--   settings         a struct of cmf options and seed, such as {factors: 8}
-- Columns: side ('user' or 'item'), user_id or item_id, baseline, bias, factors.
CREATE OR REPLACE TEMP VIEW _recsql_no_similarity AS
SELECT NULL AS a, NULL AS b, NULL AS similarity WHERE false;

CREATE OR REPLACE TEMP MACRO recsql_cmf(
    ratings,
    user_similarity := '_recsql_no_similarity',
    item_similarity := '_recsql_no_similarity',
    settings := NULL
) AS TABLE
WITH _cmf_arguments AS (SELECT to_json(settings)::VARCHAR AS _settings),

_cmf_ratings AS MATERIALIZED (
    SELECT _r.user_id, _r.item_id, avg(_r.rating::DOUBLE) AS rating
    FROM query_table(ratings) AS _r
    WHERE _r.user_id IS NOT NULL AND _r.item_id IS NOT NULL AND _r.rating IS NOT NULL
    GROUP BY _r.user_id, _r.item_id
),

_cmf_user_edges AS MATERIALIZED (
    SELECT unnest([_s.a, _s.b]) AS a, unnest([_s.b, _s.a]) AS b, _s.similarity
    FROM query_table(user_similarity) AS _s
),

_cmf_item_edges AS MATERIALIZED (
    SELECT unnest([_s.a, _s.b]) AS a, unnest([_s.b, _s.a]) AS b, _s.similarity
    FROM query_table(item_similarity) AS _s
),

_cmf_users AS MATERIALIZED (
    SELECT _ids.id, row_number() OVER (ORDER BY _ids.id ASC) AS number
    FROM (
        SELECT _r.user_id AS id FROM _cmf_ratings AS _r
        UNION
        SELECT _e.a FROM _cmf_user_edges AS _e WHERE _e.a IS NOT NULL
    ) AS _ids
),

_cmf_items AS MATERIALIZED (
    SELECT _ids.id, row_number() OVER (ORDER BY _ids.id ASC) AS number
    FROM (
        SELECT _r.item_id AS id FROM _cmf_ratings AS _r
        UNION
        SELECT _e.a FROM _cmf_item_edges AS _e WHERE _e.a IS NOT NULL
    ) AS _ids
),

_cmf_lists AS (
    SELECT list(_u.number) AS users, list(_i.number) AS items, list(_r.rating::DOUBLE) AS numbers
    FROM _cmf_ratings AS _r
    JOIN _cmf_users AS _u ON _r.user_id = _u.id
    JOIN _cmf_items AS _i ON _r.item_id = _i.id
),

_cmf_user_links AS (
    SELECT list({a: _a.number, b: _b.number, similarity: _e.similarity::DOUBLE}) AS edges
    FROM _cmf_user_edges AS _e
    JOIN _cmf_users AS _a ON _e.a = _a.id
    JOIN _cmf_users AS _b ON _e.b = _b.id
),

_cmf_item_links AS (
    SELECT list({a: _a.number, b: _b.number, similarity: _e.similarity::DOUBLE}) AS edges
    FROM _cmf_item_edges AS _e
    JOIN _cmf_items AS _a ON _e.a = _a.id
    JOIN _cmf_items AS _b ON _e.b = _b.id
),

_cmf_trained AS MATERIALIZED (
    SELECT
        recsql_cmf_train(_l.users, _l.items, _l.numbers, _u.edges, _i.edges, _a._settings) AS model
    FROM _cmf_lists AS _l, _cmf_user_links AS _u, _cmf_item_links AS _i, _cmf_arguments AS _a
),

_cmf_rows AS (
    SELECT 'user' AS side, _t.model.baseline, unnest(_t.model.users, recursive := true)
    FROM _cmf_trained AS _t
    UNION ALL
    SELECT 'item', _t.model.baseline, unnest(_t.model.items, recursive := true)
    FROM _cmf_trained AS _t
)

SELECT _r.side, _u.id AS user_id, _i.id AS item_id, _r.baseline, _r.bias, _r.factors
FROM _cmf_rows AS _r
LEFT JOIN _cmf_users AS _u ON _u.number = CASE _r.side WHEN 'user' THEN _r.id END
LEFT JOIN _cmf_items AS _i ON _i.number = CASE _r.side WHEN 'item' THEN _r.id END;
