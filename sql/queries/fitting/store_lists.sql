INSERT INTO recsql.model_lists
SELECT $model, u.id, r.rank, i.id, r.score, r.predicted_rating, r.reason
FROM recsql._fitted_lists($model, '_recsql_shortlists', $n) AS r
JOIN _recsql_users AS u ON r.asker = u.number
JOIN _recsql_items AS i ON r.item_no = i.number
ORDER BY r.asker, r.rank;
