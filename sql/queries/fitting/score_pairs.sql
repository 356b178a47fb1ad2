SELECT predicted_rating, coalesce(cluster_average, predicted_rating) AS cluster_average, recommended
FROM recsql._fitted_estimates($model, '_recsql_pairs')
ORDER BY place;
