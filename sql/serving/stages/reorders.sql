-- _request, _pairs and the CTEs of own_items.sql → each asker's items, most due first. This ends the macro.
_reorder_scores AS (
    SELECT _r.asker, _r.item_no, _r.item_id, _r.is_new, _r.label, _r.relevance * _r.boost AS score
    FROM _pairs AS _r
),

_reorder_kept AS (
    SELECT _r.*
    FROM _reorder_scores AS _r
    LEFT JOIN _reorder_excluded AS _x ON _r.asker = _x.asker AND _r.item_id = _x.item_id
    WHERE _x.asker IS NULL
),

_reorder_ranked AS (
    SELECT
        _r.*,
        _m.list_length,
        _m.clock,
        (row_number() OVER (
            PARTITION BY _r.asker ORDER BY _r.score DESC NULLS LAST, _r.item_no ASC NULLS LAST
        ))::INTEGER AS rank
    FROM query_table(CASE WHEN exclude IS NULL THEN '_reorder_scores' ELSE '_reorder_kept' END) AS _r
    CROSS JOIN _request AS _m
),

_reorder_capped AS (FROM recsql._capped('_reorder_ranked', max_per_group))

SELECT
    _r.asker,
    _r.rank,
    _r.item_id,
    _r.score,
    _p.times::BIGINT AS times,
    CASE WHEN _r.clock = 'time' THEN make_timestamp(round(_p.last_at * 1e6)::BIGINT) END AS last_at,
    _t.title
FROM query_table(CASE WHEN groups IS NULL THEN '_reorder_ranked' ELSE '_reorder_capped' END) AS _r
JOIN _wanted AS _p ON _r.asker = _p.asker AND _r.item_no = _p.item_no
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
WHERE _r.rank <= _r.list_length
