-- The score and the reason of each estimated candidate.
--   estimates: see _estimates, with the columns relevance, boost, is_new and has_history.
-- Columns: those of estimates, then score, reason, passes, listable (under min_precision, only what
--   passes the gate), page, list_length.
CREATE OR REPLACE MACRO recsql._judged(request, estimates) AS TABLE
SELECT
    _e.*,
    _e.boost * CASE
        WHEN _m.by_rating THEN _e.predicted_rating
        WHEN _m.predictor IS NULL THEN _e.relevance
        ELSE _e.relevance * pow(
            1 + exp(-_m.chance_intercept - _m.chance_slope * _e.predicted_rating), -_m.chance_power
        ) * coalesce(exp(_m.cluster_weight * (_e.cluster_average - _e.predicted_rating)), 1)
    END AS score,
    CASE
        WHEN _e.is_new AND NOT _m.by_rating THEN 'new item'
        WHEN NOT _e.has_history THEN 'popular fallback'
        WHEN _m.predictor IS NULL THEN 'relevant'
        WHEN _e.predicted_rating >= _m.gate_alpha THEN 'high prediction'
        WHEN _e.recommended THEN 'cluster incentive'
        ELSE 'fill'
    END AS reason,
    -- A guess from a new item's attributes must not put it ahead of items that people have picked.
    coalesce(_e.recommended AND (_m.by_rating OR NOT _e.is_new), _m.predictor IS NULL) AS passes,
    _e.recommended IS NOT FALSE OR _m.min_precision IS NULL AS listable,
    CASE WHEN NOT _m.by_rating THEN _m.page END AS page,
    _m.list_length
FROM query_table(estimates) AS _e, query_table(request) AS _m;
