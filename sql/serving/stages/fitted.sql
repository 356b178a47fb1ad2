-- _request, _pairs → _estimates from the ratings as the fit saw them, where an asker is a user_no.
--
-- The tables have no statistics until the fit commits. An inner join would be guessed to grow, and
-- the planner would then build its hash tables from the largest inputs.
.read sql/serving/stages/predictor_tables.sql

_profiles AS (
    SELECT _u.user_no AS asker, _u.*
    FROM recsql._of('model_users', model) AS _u
    SEMI JOIN _pairs AS _p ON _u.user_no = _p.asker
),

_history AS (
    SELECT _r._user AS asker, _r._item AS item_no, _r._rating AS rating
    FROM _model_ratings AS _r
    SEMI JOIN _pairs AS _p ON _r._user = _p.asker
),

.read sql/serving/stages/estimates.sql
