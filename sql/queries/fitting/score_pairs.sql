WITH
request AS (FROM recsql._request($model, NULL)),
pairs AS (FROM _recsql_pairs)

SELECT predicted_rating, coalesce(cluster_average, predicted_rating) AS cluster_average, recommended
FROM recsql._fitted_estimates($model, 'request', 'pairs')
ORDER BY place;
