-- The caller's own candidates in the model's order, whether or not the user has had them.
--   pairs  a table with user_id and item_id
-- Filters, `exclude` and a cap drop rows. Items that the model does not know come last, with no score.
-- Columns: those of pairs, then score and the rank within the user; rows stay in their order.
CREATE OR REPLACE MACRO recsql.rerank(
    pairs, model := 'default', allow := NULL, deny := NULL, among := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp')),

.read sql/serving/stages/given_pairs.sql
.read sql/serving/stages/moments.sql
.read sql/serving/stages/history.sql
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
_items AS (FROM recsql._ruled('_allowed', groups, max_per_group, boost)),
_excluded AS (FROM recsql._excluded('_askers', exclude)),

_filters AS (
    SELECT
        typeof(allow) = '"NULL"' AND among IS NULL AS _open,
        list_transform(deny::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _deny
),

-- With no filter every row stays, even one whose item has left the catalogue.
_numbered AS (
    SELECT _r.*, _a.asker, _i.item_no, _i.label
    FROM _given AS _r
    JOIN _askers AS _a ON _r.user_id IS NOT DISTINCT FROM _a.user_id
    LEFT JOIN _items AS _i ON _r.item_id = _i.item_id
    LEFT JOIN _excluded AS _x ON _a.asker = _x.asker AND _r.item_id = _x.item_id
    CROSS JOIN _filters AS _f
    WHERE _x.asker IS NULL
        AND (_i.item_no IS NOT NULL OR (_f._open AND list_contains(_f._deny, _r.item_id) IS NOT TRUE))
),

_wanted AS (SELECT DISTINCT _n.asker, _n.item_no FROM _numbered AS _n WHERE _n.item_no IS NOT NULL),
.read sql/serving/stages/pair_relevance.sql
.read sql/serving/stages/predicted.sql

_ranked AS (
    SELECT
        _n.pair,
        _n.place,
        -- Users whose ids cannot be of the stored type share an asker, but not a list.
        coalesce(_n.user_id::VARCHAR, ' ' || _n.pair.user_id::VARCHAR) AS asker,
        _j.score,
        _n.label,
        false AS is_new,
        1000000000000 AS list_length,
        (row_number() OVER (
            PARTITION BY _n.asker, CASE WHEN _n.user_id IS NULL THEN _n.pair.user_id END
            ORDER BY _j.score DESC NULLS LAST, _n.item_no ASC NULLS LAST, _n.place ASC NULLS LAST
        ))::INTEGER AS rank
    FROM _numbered AS _n
    LEFT JOIN _judged AS _j ON _n.asker = _j.asker AND _n.item_no = _j.item_no
),

_capped AS (FROM recsql._capped('_ranked', max_per_group))

SELECT unnest(_r.pair), _r.score, _r.rank
FROM query_table(CASE WHEN groups IS NULL THEN '_ranked' ELSE '_capped' END) AS _r
ORDER BY _r.place ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.rerank IS 'Every row of a table of user_id and item_id, with its score and its rank within the user. Example: WITH pairs AS (FROM recsql.ratings LIMIT 5) FROM recsql.rerank(''pairs'')';
