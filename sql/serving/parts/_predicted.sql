-- The rows of _judged for the askers' pairs, from their ratings as they are now.
--   pairs: see _relevance. In a file with no ratings, the predictor is not even planned.
CREATE OR REPLACE MACRO recsql._predicted(model, request, askers, history, pairs) AS TABLE
WITH
_predicted_profiles AS (FROM recsql._profiles(model, request, askers, history)),
_predicted_rated AS (FROM recsql._estimates(model, request, '_predicted_profiles', history, pairs)),

_predicted_unrated AS (
    SELECT
        _p.*,
        NULL::DOUBLE AS cluster_average,
        NULL::DOUBLE AS predicted_rating,
        NULL::BOOLEAN AS recommended
    FROM query_table(pairs) AS _p
)

FROM recsql._judged(request, CASE WHEN @rated THEN '_predicted_rated' ELSE '_predicted_unrated' END);
