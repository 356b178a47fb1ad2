-- The score and the reason of each estimated candidate. Under min_precision, only those that pass.
--   estimates: see _estimates, with a relevance column.
-- Columns: those of estimates, then score, reason, passes, page, list_length.
CREATE OR REPLACE MACRO recsql._judged(request, estimates) AS TABLE
SELECT
    _e.*,
    CASE
        WHEN _m.by_rating THEN _e.predicted_rating
        WHEN _m.predictor IS NULL THEN _e.relevance
        ELSE _e.relevance * pow(
            1 + exp(-_m.chance_intercept - _m.chance_slope * _e.predicted_rating), -_m.chance_power
        )
    END AS score,
    CASE
        WHEN NOT _e.rater THEN 'popular fallback'
        WHEN _m.predictor IS NULL THEN 'relevant'
        WHEN _e.predicted_rating >= _m.gate_alpha THEN 'high prediction'
        WHEN _e.recommended THEN 'cluster incentive'
        ELSE 'fill'
    END AS reason,
    _e.recommended IS NOT FALSE AS passes,
    CASE WHEN NOT _m.by_rating THEN _m.page END AS page,
    _m.list_length
FROM query_table(estimates) AS _e, query_table(request) AS _m
WHERE _e.recommended IS NOT FALSE OR _m.min_precision IS NULL;
