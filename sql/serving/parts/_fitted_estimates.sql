-- _estimates from the ratings as the fit saw them, where each asker is a user_no.
--
-- The tables have no statistics until the fit commits. An inner join would be guessed to grow, and
-- the planner would then build its hash tables from the largest inputs.
CREATE OR REPLACE MACRO recsql._fitted_estimates(model, request, pairs) AS TABLE
WITH
_fitted_profiles AS (
    SELECT _u.user_no AS asker, _u.*
    FROM recsql._of('model_users', model) AS _u
    SEMI JOIN query_table(pairs) AS _p ON _u.user_no = _p.asker
),

_fitted_history AS (
    SELECT _r.user_no AS asker, _r.item_no, _r.rating
    FROM recsql._of('model_ratings', model) AS _r
    SEMI JOIN query_table(pairs) AS _p ON _r.user_no = _p.asker
)

FROM recsql._estimates(model, request, '_fitted_profiles', '_fitted_history', pairs);
