-- The predicted rating, the cluster's average and the gate's verdict for each pair.
--   pairs: asker, item_no (-1 for an unknown item) and any other columns; no pair twice.
-- Columns: those of pairs, then cluster, predicted_rating, cluster_average, recommended, basis,
-- rater (whether the asker has rated anything).
CREATE OR REPLACE MACRO recsql._estimates(model, request, profiles, history, pairs) AS TABLE
WITH
_estimate_items AS (FROM recsql._of('model_items', model)),
_estimate_averages AS (FROM recsql._of('model_averages', model)),
_estimate_seen AS (FROM recsql._of('model_ratings', model)),

_estimate_neighbours AS NOT MATERIALIZED (
    SELECT _n.*, _m.vote_side
    FROM (FROM recsql._of('model_neighbours', model)) AS _n, query_table(request) AS _m
),

_estimate_ballots AS (
    SELECT _p.asker, _p.item_no, _n.weight, _h.rating - _n.neighbour_bias AS rating
    FROM query_table(pairs) AS _p
    JOIN _estimate_neighbours AS _n ON _p.item_no = _n.owner_no AND _n.vote_side = 'item'
    JOIN query_table(history) AS _h ON _p.asker = _h.asker AND _n.neighbour_no = _h.item_no
    UNION ALL
    SELECT _p.asker, _p.item_no, _n.weight, _s.rating - _n.neighbour_bias AS rating
    FROM query_table(pairs) AS _p
    JOIN query_table(profiles) AS _u ON _p.asker = _u.asker
    JOIN _estimate_neighbours AS _n ON _u.user_no = _n.owner_no AND _n.vote_side = 'user'
    JOIN _estimate_seen AS _s ON _n.neighbour_no = _s.user_no AND _p.item_no = _s.item_no
),

_estimate_votes AS (
    SELECT
        _b.asker,
        _b.item_no,
        count(*) AS voters,
        sum(_b.weight) AS weight,
        sum(_b.weight::DOUBLE * _b.rating) AS total
    FROM _estimate_ballots AS _b
    GROUP BY _b.asker, _b.item_no
),

_estimate_terms AS (
    SELECT
        _p AS pair,
        _u.cluster,
        _m.mean_rating + _u.bias + coalesce(_i.bias, 0)
        + coalesce(list_inner_product(_u.factors, _i.factors), 0) AS baseline,
        CASE
            WHEN _m.vote_centred THEN _m.mean_rating + _u.bias + _i.bias + (
                _v.total - _v.weight * (_m.mean_rating + if(_m.vote_side = 'item', _u.bias, _i.bias))
            ) / (_v.weight + _m.vote_damping)
            WHEN _v.voters >= 2 THEN _v.total / nullif(_v.weight, 0)
        END AS voted,
        -- A user who is in no cluster goes by the average of all users.
        if(_u.cluster IS NULL, _i.average, _c.average) AS cluster_average,
        _u.ratings > 0 AS rater,
        nullif(concat_ws(
            ', ',
            if(_u.ratings > 0, NULL, if(_u.has_attributes, 'user attributes', 'unknown user')),
            if(_i.ratings > 0, NULL, if(_i.has_attributes, 'item attributes', 'unknown item'))
        ), '') AS fallback
    FROM query_table(pairs) AS _p
    JOIN query_table(profiles) AS _u ON _p.asker = _u.asker
    LEFT JOIN _estimate_items AS _i ON _p.item_no = _i.item_no
    LEFT JOIN _estimate_averages AS _c ON _u.cluster = _c.cluster AND _p.item_no = _c.item_no
    LEFT JOIN _estimate_votes AS _v ON _p.asker = _v.asker AND _p.item_no = _v.item_no
    CROSS JOIN query_table(request) AS _m
)

SELECT
    unnest(_t.pair),
    _t.cluster,
    -- Rounded, so that the order in which threads add cannot change a value.
    round(
        recsql._curved(coalesce(_t.voted, _t.baseline), _m.curve_start, _m.curve_stop, _m.curve), 8
    ) AS predicted_rating,
    _t.cluster_average,
    CASE WHEN _m.predictor IS NOT NULL THEN recsql.gate(
        predicted_rating, _t.cluster_average, _m.gate_alpha, _m.gate_beta, _m.gate_gamma
    ) END AS recommended,
    CASE
        WHEN _m.predictor IS NULL THEN 'no ratings'
        WHEN _t.fallback IS NOT NULL THEN _t.fallback
        WHEN _m.vote_side IS NOT NULL AND _t.voted IS NULL THEN 'biases'
        ELSE 'ratings'
    END AS basis,
    _t.rater
FROM _estimate_terms AS _t, query_table(request) AS _m;
