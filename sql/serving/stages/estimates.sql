-- _request, _profiles, _history, _pairs (asker, item_no or −1 if unknown, ...; no pair twice)
-- → _estimates: the pairs with the predicted rating, the cluster's average and what they rest on.
.if votes
.read sql/serving/stages/votes.sql
.end

-- Materialized, so that the planner does not copy the formula into each of its uses.
_estimates AS MATERIALIZED (
    SELECT
        _p.*,
        _u.cluster,
        -- A user who is in no cluster goes by the average of all users.
        CASE WHEN _u.cluster IS NULL THEN _i.average ELSE _c.average END AS cluster_average,
        _u.ratings AS user_ratings,
        _u.has_attributes AS user_described,
        _i.ratings AS item_ratings,
        _i.has_attributes AS item_described,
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
                _m.mean_rating + _u.bias + coalesce(_i.bias, 0) + coalesce(
                    list_inner_product(_u.factors, _i.factors),
                    CASE WHEN _m.vote_centred THEN (_v.total - _v.weight * (
                        _m.mean_rating + CASE _m.vote_side WHEN 'item' THEN _u.bias ELSE _i.bias END
                    )) / (_v.weight + _m.vote_damping) END,
                    0
                )
            ),
.else
            _m.mean_rating + _u.bias + coalesce(_i.bias, 0)
            + coalesce(list_inner_product(_u.factors, _i.factors), 0),
.end
            _m.curve_start, _m.curve_stop, _m.curve
        ), 8) AS predicted_rating
    FROM _pairs AS _p
    JOIN _profiles AS _u ON _p.asker = _u.asker
    LEFT JOIN @model_items AS _i ON _p.item_no = _i.item_no
    LEFT JOIN @model_averages AS _c ON _u.cluster = _c.cluster AND _p.item_no = _c.item_no
.if votes
    LEFT JOIN _votes AS _v ON _p.asker = _v.asker AND _p.item_no = _v.item_no
.end
    CROSS JOIN _request AS _m
),
