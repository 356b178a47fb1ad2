INSERT INTO recsql.model_lists
WITH
request AS (FROM recsql._request($model, NULL, $n)),
pairs AS (SELECT *, 1 AS boost, true AS has_history FROM _recsql_shortlists),
estimates AS (FROM recsql._fitted_estimates($model, 'request', 'pairs')),
judged AS (FROM recsql._judged('request', 'estimates'))

SELECT $model, u.id, r.rank, i.id, r.score, r.predicted_rating, r.reason
FROM recsql._ranked('judged') AS r
JOIN _recsql_users AS u ON r.asker = u.number
JOIN _recsql_items AS i ON r.item_no = i.number
ORDER BY r.asker, r.rank;
