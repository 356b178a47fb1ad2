-- _request, _estimates (or with no ratings _pairs), with relevance, boost, is_new and has_history
-- → _judged: each candidate's score and reason. Under min_precision only what passes is `listable`.
_judged AS (
    SELECT
        _e.asker,
        _e.item_no,
        _e.item_id,
        _e.is_new,
        _m.list_length,
.if rated
        _e.predicted_rating,
        _e.boost * CASE
            WHEN _m.by_rating THEN _e.predicted_rating
            WHEN _m.predictor IS NULL THEN _e.relevance
            ELSE _e.relevance * pow(
                1 + exp(-_m.chance_intercept - _m.chance_slope * _e.predicted_rating), -_m.chance_power
            ) * coalesce(exp(_m.cluster_weight * (_e.cluster_average - _e.predicted_rating)), 1)
        END AS score,
        _m.predictor IS NULL OR recsql.gate(
            _e.predicted_rating, _e.cluster_average, _m.gate_alpha, _m.gate_beta, _m.gate_gamma
        ) AS recommended,
        CASE
            WHEN _e.is_new AND NOT _m.by_rating THEN 'new item'
            WHEN NOT _e.has_history THEN 'popular fallback'
            WHEN _m.predictor IS NULL THEN 'relevant'
            WHEN _e.predicted_rating >= _m.gate_alpha THEN 'high prediction'
            WHEN recommended THEN 'cluster incentive'
            ELSE 'fill'
        END AS reason,
        -- A guess from a new item's attributes must not put it ahead of items that people pick.
        recommended AND (NOT _e.is_new OR _m.by_rating OR _m.predictor IS NULL) AS passes,
        recommended OR _m.min_precision IS NULL AS listable,
        _m.page
    FROM _estimates AS _e, _request AS _m
.else
        NULL::DOUBLE AS predicted_rating,
        _e.boost * _e.relevance::DOUBLE AS score,
        CASE WHEN _e.is_new THEN 'new item' WHEN _e.has_history THEN 'relevant' ELSE 'popular fallback' END AS reason,
        true AS passes,
        true AS listable,
        _m.page
    FROM _pairs AS _e, _request AS _m
.end
),
