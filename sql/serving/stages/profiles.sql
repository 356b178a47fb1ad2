-- _request, _askers, _history (asker, item_no, rating) → _profiles: each asker's parameters, moved
-- toward the ratings that came after the fit.
--
-- With e the fitted model's error on a new rating, q its item's factors and n the user's number of
-- ratings, the bias moves by Σe / (n + 3), and the factors by Σ(e − that)·q / (damping + n·|q|²/4):
-- one damped Newton step. A user with no new rating keeps exactly the fitted parameters.
_fitted AS (
    SELECT
        _a.asker,
        _u.user_no,
        _u.cluster,
        coalesce(_u.ratings, 0) AS ratings,
        _u.has_attributes,
        coalesce(_u.bias, 0) AS bias,
        _u.factors
    FROM _askers AS _a
    LEFT JOIN @model_users AS _u ON _a.user_id = _u.user_id
),

_later AS (
    SELECT
        _h.asker,
        count(*) AS ratings,
        avg(list_inner_product(_i.factors, _i.factors)) AS spread,
        list({'rating': _h.rating, 'bias': _i.bias, 'factors': _i.factors}) AS rated
    FROM _history AS _h
    JOIN _fitted AS _u ON _h.asker = _u.asker
    LEFT JOIN @model_ratings AS _s
        ON _u.user_no = _s.user_no AND _h.item_no = _s.item_no AND _h.rating = _s.rating
    JOIN @model_items AS _i ON _h.item_no = _i.item_no
    -- As an ANTI JOIN, which IS NULL would become, it would read every user's ratings.
    WHERE coalesce(_s.user_no, -1) < 0 AND _h.rating IS NOT NULL
    GROUP BY _h.asker
),

_errors AS (
    SELECT
        _u.* REPLACE (_u.ratings + coalesce(_l.ratings, 0) AS ratings),
        _l.rated,
        _m.factor_damping + (_u.ratings + _l.ratings) * _l.spread / 4 AS damping,
        list_transform(_l.rated, lambda _r: coalesce((_r.rating - recsql._curved(
            _m.mean_rating + _u.bias + _r.bias + coalesce(list_inner_product(_u.factors, _r.factors), 0),
            _m.curve_start, _m.curve_stop, _m.curve
        )) / _m.curve_slope, 0)) AS errors
    FROM _fitted AS _u
    LEFT JOIN _later AS _l ON _u.asker = _l.asker
    CROSS JOIN _request AS _m
),

_profiles AS (
    SELECT
        _u.asker,
        _u.user_no,
        _u.cluster,
        _u.ratings,
        _u.has_attributes,
        _u.bias + _u.shift AS bias,
        coalesce(
            list_transform(_u.rated[1].factors, lambda _q, _k: (
                coalesce(_u.factors[_k], 0) + list_sum(list_transform(
                    _u.rated, lambda _r, _n: (_u.errors[_n] - _u.shift) * _r.factors[_k]
                )) / _u.damping
            )::FLOAT),
            _u.factors
        ) AS factors
    FROM (SELECT _e.*, coalesce(list_sum(_e.errors) / (_e.ratings + 3), 0) AS shift FROM _errors AS _e) AS _u
),
