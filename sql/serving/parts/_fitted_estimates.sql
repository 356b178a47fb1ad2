-- The verdicts on `pairs` (asker, a user_no; item_no; any others), for a fit to tune on.
CREATE OR REPLACE MACRO recsql._fitted_estimates(model, pairs) AS TABLE
WITH
_request AS (FROM recsql._request(model, NULL)),
_pairs AS (FROM query_table(pairs)),
.read sql/serving/stages/fitted.sql
.read sql/serving/stages/verdicts.sql

FROM _verdicts;
