-- The predicted rating, the cluster's average and the gate's verdict for each pair.
--   pairs: asker, item_no (-1 for an unknown item) and any other columns; no pair twice.
-- Columns: those of pairs, then cluster, cluster_average, basis, predicted_rating, recommended.
CREATE OR REPLACE MACRO recsql._estimates(model, request, profiles, history, pairs) AS TABLE
WITH
_estimate_items AS (FROM recsql._of('model_items', model)),
_estimate_averages AS (FROM recsql._of('model_averages', model)),
_estimate_votes AS (FROM recsql._votes(model, profiles, history, pairs)),

-- Materialized, so that the planner does not copy the formula into each of its uses.
_estimate_ratings AS MATERIALIZED (
    SELECT
        _p.*,
        _u.cluster,
        -- A user who is in no cluster goes by the average of all users.
        CASE WHEN _u.cluster IS NULL THEN _i.average ELSE _c.average END AS cluster_average,
        CASE
            WHEN _m.predictor IS NULL THEN 'no ratings'
            WHEN (_u.ratings > 0 AND _i.ratings > 0) IS NOT TRUE THEN concat_ws(
                ', ',
                CASE
                    WHEN _u.ratings > 0 THEN NULL
                    WHEN _u.has_attributes THEN 'user attributes'
                    ELSE 'unknown user'
                END,
                CASE
                    WHEN _i.ratings > 0 THEN NULL
                    WHEN _i.has_attributes THEN 'item attributes'
                    ELSE 'unknown item'
                END
            )
            WHEN _m.vote_side IS NULL OR _v.voters >= 2 - _m.vote_centred::INTEGER THEN 'ratings'
            ELSE 'biases'
        END AS basis,
        -- Rounded, so that the order in which threads add cannot change a value.
        round(recsql._curved(
            coalesce(
                CASE
                    WHEN NOT _m.vote_centred AND _v.voters >= 2 THEN _v.total / nullif(_v.weight, 0)
                END,
                _m.mean_rating + _u.bias + coalesce(_i.bias, 0) + coalesce(
                    list_inner_product(_u.factors, _i.factors),
                    CASE WHEN _m.vote_centred THEN (_v.total - _v.weight * (
                        _m.mean_rating + CASE _m.vote_side WHEN 'item' THEN _u.bias ELSE _i.bias END
                    )) / (_v.weight + _m.vote_damping) END,
                    0
                )
            ),
            _m.curve_start, _m.curve_stop, _m.curve
        ), 8) AS predicted_rating,
        _m.gate_alpha,
        _m.gate_beta,
        _m.gate_gamma
    FROM query_table(pairs) AS _p
    JOIN query_table(profiles) AS _u ON _p.asker = _u.asker
    LEFT JOIN _estimate_items AS _i ON _p.item_no = _i.item_no
    LEFT JOIN _estimate_averages AS _c ON _u.cluster = _c.cluster AND _p.item_no = _c.item_no
    LEFT JOIN _estimate_votes AS _v ON _p.asker = _v.asker AND _p.item_no = _v.item_no
    CROSS JOIN query_table(request) AS _m
)

SELECT
    _e.* EXCLUDE (gate_alpha, gate_beta, gate_gamma),
    CASE WHEN _e.predicted_rating IS NOT NULL THEN recsql.gate(
        _e.predicted_rating, _e.cluster_average, _e.gate_alpha, _e.gate_beta, _e.gate_gamma
    ) END AS recommended
FROM _estimate_ratings AS _e;
