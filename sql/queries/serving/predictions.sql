WITH
request AS (FROM recsql._request($model, NULL)),
pairs AS (SELECT user_id, item_id FROM _recsql_pairs)

SELECT user_id, item_id, predicted_rating, recommended, basis
FROM recsql._scored($model, 'request', 'pairs');
