-- _request, _askers, _history (asker, item_no, rating) → _profiles: each asker's parameters, moved
-- toward the ratings that came after the fit.
--
-- With e the fitted model's error on a new rating, q its item's factors and n the user's number of
-- ratings, the bias moves by Σe / (n + 3), and the factors by Σ(e − that)·q / (damping + n·|q|²/4):
-- one damped Newton step. A user with no new rating keeps exactly the fitted parameters.
_model_users AS (
    FROM (
        SELECT
            model_users.model AS _model, user_no AS _no, user_id AS _id, cluster AS _cluster, ratings AS _ratings,
            has_attributes AS _described, bias AS _bias, factors AS _factors
        FROM recsql.model_users
    )
    WHERE _model = model::VARCHAR
),

_model_ratings AS (
    FROM recsql.model_ratings AS _r (_model, _user, _item, _rating) WHERE _model = model::VARCHAR
),

_item_factors AS (
    FROM (SELECT model_items.model AS _model, item_no AS _no, bias AS _bias, factors AS _factors FROM recsql.model_items)
    WHERE _model = model::VARCHAR
),

_fitted AS (
    SELECT
        _a.asker,
        _u._no AS user_no,
        _u._cluster AS cluster,
        coalesce(_u._ratings, 0) AS ratings,
        _u._described AS has_attributes,
        coalesce(_u._bias, 0) AS bias,
        _u._factors AS factors
    FROM _askers AS _a
    LEFT JOIN _model_users AS _u ON _a.user_id = _u._id
),

_errors AS (
    SELECT
        _h.asker,
        _i._factors AS factors,
        _m.factor_damping,
        _u.ratings,
        coalesce((_h.rating - recsql._curved(
            _m.mean_rating + _u.bias + _i._bias + coalesce(list_inner_product(_u.factors, _i._factors), 0),
            _m.curve_start, _m.curve_stop, _m.curve
        )) / _m.curve_slope, 0) AS error
    FROM _history AS _h
    JOIN _fitted AS _u ON _h.asker = _u.asker
    LEFT JOIN _model_ratings AS _s
        ON _u.user_no = _s._user AND _h.item_no = _s._item AND _h.rating = _s._rating
    JOIN _item_factors AS _i ON _h.item_no = _i._no
    CROSS JOIN _request AS _m
    -- As an ANTI JOIN, which IS NULL would become, it would read every user's ratings.
    WHERE coalesce(_s._user, -1) < 0 AND _h.rating IS NOT NULL
),

_steps AS (
    SELECT
        _e.asker,
        count(*) + _e.ratings AS ratings,
        sum(_e.error) / (count(*) + _e.ratings + 3) AS bias,
        _e.factor_damping
        + (count(*) + _e.ratings) * avg(list_inner_product(_e.factors, _e.factors)) / 4 AS damping,
        list({'error': _e.error, 'factors': _e.factors}) AS errors
    FROM _errors AS _e
    GROUP BY _e.asker, _e.ratings, _e.factor_damping
),

_profiles AS (
    SELECT
        _u.asker,
        _u.user_no,
        _u.cluster,
        coalesce(_s.ratings, _u.ratings) AS ratings,
        _u.has_attributes,
        _u.bias + coalesce(_s.bias, 0) AS bias,
        coalesce(
            list_transform(_s.errors[1].factors, lambda _q, _k: (
                coalesce(_u.factors[_k], 0) + list_sum(list_transform(
                    _s.errors, lambda _e: (_e.error - _s.bias) * _e.factors[_k]
                )) / _s.damping
            )::FLOAT),
            _u.factors
        ) AS factors
    FROM _fitted AS _u
    LEFT JOIN _steps AS _s ON _u.asker = _s.asker
),
