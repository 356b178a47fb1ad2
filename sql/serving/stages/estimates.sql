-- _request, _profiles, _history, _pairs (asker, item_no or −1 if unknown, ...; no pair twice)
-- → _estimates: the pairs with the predicted rating, the cluster's average and what they rest on.
.if votes
.read sql/serving/stages/votes.sql
.end

_model_items AS (
    FROM (
        SELECT
            model_items.model AS _model, item_no AS _no, ratings AS _ratings, has_attributes AS _described,
            bias AS _bias, factors AS _factors, average AS _average
        FROM recsql.model_items
    )
    WHERE _model = model::VARCHAR
),

_model_averages AS (
    FROM recsql.model_averages AS _c (_model, _cluster, _item, _average, _raters)
    WHERE _model = model::VARCHAR
),

-- Materialized, so that the planner does not copy the formula into each of its uses.
_estimates AS MATERIALIZED (
    SELECT
        _p.*,
        _u.cluster,
        -- A user who is in no cluster goes by the average of all users.
        CASE WHEN _u.cluster IS NULL THEN _i._average ELSE _c._average END AS cluster_average,
        _u.ratings AS user_ratings,
        _u.has_attributes AS user_described,
        _i._ratings AS item_ratings,
        _i._described AS item_described,
.if votes
        (_m.vote_side IS NULL OR _v.voters >= 2 - _m.vote_centred::INTEGER) IS TRUE AS has_voters,
.else
        true AS has_voters,
.end
        -- Rounded, so that the order in which threads add cannot change a value.
        round(recsql._curved(
.if votes
            coalesce(
                CASE WHEN NOT _m.vote_centred AND _v.voters >= 2 THEN _v.total / nullif(_v.weight, 0) END,
                _m.mean_rating + _u.bias + coalesce(_i._bias, 0) + coalesce(
                    list_inner_product(_u.factors, _i._factors),
                    CASE WHEN _m.vote_centred THEN (_v.total - _v.weight * (
                        _m.mean_rating + CASE _m.vote_side WHEN 'item' THEN _u.bias ELSE _i._bias END
                    )) / (_v.weight + _m.vote_damping) END,
                    0
                )
            ),
.else
            _m.mean_rating + _u.bias + coalesce(_i._bias, 0)
            + coalesce(list_inner_product(_u.factors, _i._factors), 0),
.end
            _m.curve_start, _m.curve_stop, _m.curve
        ), 8) AS predicted_rating
    FROM _pairs AS _p
    JOIN _profiles AS _u ON _p.asker = _u.asker
    LEFT JOIN _model_items AS _i ON _p.item_no = _i._no
    LEFT JOIN _model_averages AS _c ON _u.cluster = _c._cluster AND _p.item_no = _c._item
.if votes
    LEFT JOIN _votes AS _v ON _p.asker = _v.asker AND _p.item_no = _v.item_no
.end
    CROSS JOIN _request AS _m
),
