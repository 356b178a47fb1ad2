SELECT user_id, item_id, rating FROM recsql.rating_log
WHERE user_id IS NOT NULL AND item_id IS NOT NULL AND isfinite(rating)
