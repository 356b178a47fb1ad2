-- _estimates from the ratings as the fit saw them, where each asker is a user_no.
CREATE OR REPLACE MACRO recsql._fitted_estimates(model, request, pairs) AS TABLE
WITH
_fitted_askers AS (SELECT DISTINCT _p.asker FROM query_table(pairs) AS _p),

_fitted_profiles AS (
    SELECT _a.asker, _u.*
    FROM recsql._of('model_users', model) AS _u
    JOIN _fitted_askers AS _a ON _u.user_no = _a.asker
),

_fitted_history AS (
    SELECT _a.asker, _r.item_no, _r.rating
    FROM recsql._of('model_ratings', model) AS _r
    JOIN _fitted_askers AS _a ON _r.user_no = _a.asker
)

FROM recsql._estimates(model, request, '_fitted_profiles', '_fitted_history', pairs);
