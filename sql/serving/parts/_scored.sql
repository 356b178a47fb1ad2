-- Every row of `pairs` (user_id, item_id), in order, with the model's estimate.
-- Columns: pair (the row as a struct), user_id, item_id, and those that _estimates adds.
CREATE OR REPLACE MACRO recsql._scored(model, request, pairs) AS TABLE
WITH
_scored_items AS (FROM recsql._of('model_items', model)),

_scored_rows AS MATERIALIZED (
    SELECT
        _p AS pair,
        recsql._user_key(_p.user_id) AS user_id,
        recsql._item_key(_p.item_id) AS item_id,
        row_number() OVER () AS place
    FROM query_table(pairs) AS _p
),

_scored_askers AS (FROM recsql._askers('_scored_rows')),
_scored_moments AS (FROM recsql._moments(model, '_scored_askers')),

_scored_history AS (
    SELECT
        _e.asker,
        _e.item_no,
.read sql/serving/parts/latest_rating.sql
        AS rating
    FROM _scored_moments AS _e
    GROUP BY _e.asker, _e.item_no
),

_scored_profiles AS (FROM recsql._profiles(model, request, '_scored_askers', '_scored_history')),

_scored_numbered AS (
    SELECT _r.*, _a.asker, coalesce(_i.item_no, -1) AS item_no
    FROM _scored_rows AS _r
    JOIN _scored_askers AS _a ON _r.user_id IS NOT DISTINCT FROM _a.user_id
    LEFT JOIN _scored_items AS _i ON _r.item_id = _i.item_id
),

_scored_pairs AS (SELECT DISTINCT _n.asker, _n.item_no FROM _scored_numbered AS _n),

_scored_estimates AS (
    FROM recsql._estimates(model, request, '_scored_profiles', '_scored_history', '_scored_pairs')
)

SELECT _n.pair, _n.user_id, _n.item_id, _e.* EXCLUDE (asker, item_no)
FROM _scored_numbered AS _n
JOIN _scored_estimates AS _e ON _n.asker = _e.asker AND _n.item_no = _e.item_no
ORDER BY _n.place ASC NULLS LAST;
