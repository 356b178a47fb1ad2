-- _request, _pairs → _estimates from the ratings as the fit saw them, where an asker is a user_no.
--
-- The tables have no statistics until the fit commits. An inner join would be guessed to grow, and
-- the planner would then build its hash tables from the largest inputs.

_profiles AS (
    SELECT _u.user_no AS asker, _u.*
    FROM @model_users AS _u
    SEMI JOIN _pairs AS _p ON _u.user_no = _p.asker
),

_history AS (
    SELECT _r.user_no AS asker, _r.item_no, _r.rating
    FROM @model_ratings AS _r
    SEMI JOIN _pairs AS _p ON _r.user_no = _p.asker
),

.read sql/serving/stages/estimates.sql
