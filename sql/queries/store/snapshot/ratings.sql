-- In user order, so that a live list reads only its user's part of the table.
SELECT user_id, item_id, rating, rated_at FROM recsql.ratings ORDER BY user_id, item_id;
