-- Each asker's parameters, moved toward the ratings that came after the fit.
--   askers: asker, user_id.  history: see _history.
-- Columns: asker, user_no, cluster, ratings, has_attributes, bias, factors.
--
-- With e the fitted model's error on a new rating, q its item's factors and n the user's number of
-- ratings, the bias moves by Σe / (n + 3), and the factors by Σ(e − that)·q / (damping + n·|q|²/4):
-- one damped Newton step. A user with no new rating keeps exactly the fitted parameters.
CREATE OR REPLACE MACRO recsql._profiles(model, request, askers, history) AS TABLE
WITH
_profile_users AS (FROM recsql._of('model_users', model)),
_profile_items AS (FROM recsql._of('model_items', model)),
_profile_ratings AS (FROM recsql._of('model_ratings', model)),

_profile_fitted AS (
    SELECT
        _a.asker,
        _u.user_no,
        _u.cluster,
        coalesce(_u.ratings, 0) AS ratings,
        _u.has_attributes,
        coalesce(_u.bias, 0) AS bias,
        _u.factors
    FROM query_table(askers) AS _a
    LEFT JOIN _profile_users AS _u ON _a.user_id = _u.user_id
),

_profile_errors AS (
    SELECT
        _h.asker,
        _i.factors,
        _m.factor_damping,
        _u.ratings,
        coalesce((_h.rating - recsql._curved(
            _m.mean_rating + _u.bias + _i.bias + coalesce(list_inner_product(_u.factors, _i.factors), 0),
            _m.curve_start, _m.curve_stop, _m.curve
        )) / _m.curve_slope, 0) AS error
    FROM query_table(history) AS _h
    JOIN _profile_fitted AS _u ON _h.asker = _u.asker
    LEFT JOIN _profile_ratings AS _s
        ON _u.user_no = _s.user_no AND _h.item_no = _s.item_no
        AND _h.rating IS NOT DISTINCT FROM _s.rating
    JOIN _profile_items AS _i ON _h.item_no = _i.item_no
    CROSS JOIN query_table(request) AS _m
    -- DuckDB 1.5 cannot run an ANTI JOIN in a lateral call.
    WHERE _s.user_no IS NULL AND _h.rating IS NOT NULL
),

_profile_steps AS (
    SELECT
        _e.asker,
        count(*) + _e.ratings AS ratings,
        sum(_e.error) / (count(*) + _e.ratings + 3) AS bias,
        _e.factor_damping
        + (count(*) + _e.ratings) * avg(list_inner_product(_e.factors, _e.factors)) / 4 AS damping,
        list({'error': _e.error, 'factors': _e.factors}) AS errors
    FROM _profile_errors AS _e
    GROUP BY _e.asker, _e.ratings, _e.factor_damping
)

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
FROM _profile_fitted AS _u
LEFT JOIN _profile_steps AS _s ON _u.asker = _s.asker;
