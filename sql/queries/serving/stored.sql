SELECT user_id, rank, item_id, score, predicted_rating, reason, title
FROM recsql.recommendations
WHERE model = $model AND rank <= $n
