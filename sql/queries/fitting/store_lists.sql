INSERT INTO recsql.model_lists
WITH
request AS (FROM recsql._request($model, NULL, $n)),
pairs AS (FROM _recsql_shortlists),
estimates AS (FROM recsql._fitted_estimates($model, 'request', 'pairs'))

SELECT $model, u.user_id, r.rank, i.item_id, r.score, r.predicted_rating, r.reason
FROM recsql._ranked('request', 'estimates') AS r
JOIN recsql.model_users AS u ON r.asker = u.user_no AND u.model = $model
JOIN recsql.model_items AS i ON r.item_no = i.item_no AND i.model = $model
ORDER BY r.asker, r.rank;
