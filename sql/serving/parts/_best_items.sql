-- One list that belongs to no user: the allowed items of `scored`, by worth times boost.
--   scored: item_no, worth and any other columns.
-- Columns: those of scored, then item_id, boost, rank and title.
CREATE OR REPLACE MACRO recsql._best_items(request, scored, allowed, groups, max_per_group, boost) AS TABLE
WITH
_best_ruled AS (FROM recsql._ruled(allowed, groups, max_per_group, boost)),

_best_allowed AS (
    FROM query_table(CASE WHEN concat(groups, max_per_group, boost) = '' THEN allowed ELSE '_best_ruled' END)
),

_best_ranked AS (
    SELECT
        _s.*,
        _i.item_id,
        _i.boost,
        _i.label,
        0 AS asker,
        false AS is_new,
        _m.list_length,
        (row_number() OVER (ORDER BY _s.worth * _i.boost DESC NULLS LAST, _s.item_no ASC))::INTEGER AS rank
    FROM query_table(scored) AS _s
    JOIN _best_allowed AS _i ON _s.item_no = _i.item_no
    CROSS JOIN query_table(request) AS _m
),

_best_capped AS (FROM recsql._capped('_best_ranked', max_per_group))

SELECT _r.*, _t.title
FROM query_table(CASE WHEN groups IS NULL THEN '_best_ranked' ELSE '_best_capped' END) AS _r
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
WHERE _r.rank <= _r.list_length;
