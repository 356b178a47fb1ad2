-- Each user's list from scored pairs: those that pass the gate, by predicted rating, ties by id.
--   scored      a table with user_id, item_id, predicted_rating, cluster_average, one row per pair
--   thresholds  a table of one row with alpha, beta, gamma, such as best_thresholds gives
--   fill        complete a short list with the best of the rest
-- Columns: user_id, rank, item_id, predicted_rating, cluster_average, reason.
CREATE OR REPLACE MACRO recsql.gated_lists(scored, thresholds, n := 10, fill := false) AS TABLE
WITH
_gated_arguments AS (SELECT n::BIGINT AS _n, fill::BOOLEAN AS _fill),

_gated_rule AS (
    SELECT _t.*, _a.*
    FROM _gated_arguments AS _a, (
        SELECT count(*) AS cells, min(_t.alpha) AS alpha, min(_t.beta) AS beta, min(_t.gamma) AS gamma
        FROM query_table(thresholds) AS _t
    ) AS _t
    WHERE CASE
        WHEN _t.cells <> 1 THEN error('thresholds must have one row, not ' || _t.cells)
        WHEN (_a._n >= 1) IS NOT TRUE THEN error('n must be 1 or more')
        ELSE true
    END
),

_gated_pairs AS (
    SELECT
        _s.user_id,
        _s.item_id,
        _s.predicted_rating,
        _s.cluster_average,
        CASE
            WHEN _s.predicted_rating >= _r.alpha THEN 'high prediction'
            WHEN recsql.gate(_s.predicted_rating, _s.cluster_average, _r.alpha, _r.beta, _r.gamma)
                THEN 'cluster incentive'
            WHEN _r._fill THEN 'fill'
        END AS reason,
        _r._n
    FROM query_table(scored) AS _s, _gated_rule AS _r
    WHERE isfinite(_s.predicted_rating)
),

_gated_ranked AS (
    SELECT
        _p.*,
        row_number() OVER (
            PARTITION BY _p.user_id
            ORDER BY _p.reason = 'fill' ASC, _p.predicted_rating DESC, _p.item_id ASC NULLS LAST
        )::INTEGER AS rank
    FROM _gated_pairs AS _p
    WHERE _p.reason IS NOT NULL
)

SELECT _p.user_id, _p.rank, _p.item_id, _p.predicted_rating, _p.cluster_average, _p.reason
FROM _gated_ranked AS _p
WHERE _p.rank <= _p._n
ORDER BY _p.user_id ASC NULLS LAST, _p.rank ASC;

COMMENT ON MACRO TABLE recsql.gated_lists IS 'Lists from any table of scored pairs and one row of thresholds, ordered by predicted rating. Example: WITH pairs AS (SELECT 42 AS user_id, item_id FROM recsql.items), scored AS (FROM recsql.score(''pairs'')), rule AS (SELECT 4.5 AS alpha, 3.5 AS beta, 4 AS gamma) FROM recsql.gated_lists(''scored'', ''rule'', n := 5)';
