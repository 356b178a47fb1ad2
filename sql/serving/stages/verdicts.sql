-- _request, _estimates → _verdicts: with the gate's verdict and the prediction's basis.
_verdicts AS (
    SELECT
        _e.* EXCLUDE (user_ratings, user_described, item_ratings, item_described, has_voters),
        CASE
            WHEN _m.predictor IS NULL THEN 'no ratings'
            WHEN (_e.user_ratings > 0 AND _e.item_ratings > 0) IS NOT TRUE THEN concat_ws(
                ', ',
                CASE
                    WHEN _e.user_ratings > 0 THEN NULL
                    WHEN _e.user_described THEN 'user attributes'
                    ELSE 'unknown user'
                END,
                CASE
                    WHEN _e.item_ratings > 0 THEN NULL
                    WHEN _e.item_described THEN 'item attributes'
                    ELSE 'unknown item'
                END
            )
            WHEN _e.has_voters THEN 'ratings'
            ELSE 'biases'
        END AS basis,
        CASE WHEN _e.predicted_rating IS NOT NULL THEN recsql.gate(
            _e.predicted_rating, _e.cluster_average, _m.gate_alpha, _m.gate_beta, _m.gate_gamma
        ) END AS recommended
    FROM _estimates AS _e, _request AS _m
)
