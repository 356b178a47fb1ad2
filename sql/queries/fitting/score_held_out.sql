CREATE OR REPLACE TEMP TABLE scored AS
WITH
request AS (FROM recsql._request($model, NULL)),
pairs AS (FROM held_out)

SELECT asker, item_no, rating, predicted_rating, cluster_average, basis
FROM recsql._fitted_estimates($model, 'request', 'pairs');
