SELECT hash(user_id, item_id) AS pair FROM recsql.events WHERE user_id IS NOT NULL;
