CREATE OR REPLACE TEMP TABLE estimates AS
WITH
request AS (FROM recsql._request($model, NULL)),
pairs AS (FROM shortlists)

FROM recsql._fitted_estimates($model, 'request', 'pairs');
