CREATE TEMP TABLE estimates AS
WITH
request AS (FROM recsql._request($model, NULL)),
pairs AS (FROM shortlists)

SELECT *, row_number() OVER (PARTITION BY asker ORDER BY relevance DESC, item_no) AS place
FROM recsql._fitted_estimates($model, 'request', 'pairs');
