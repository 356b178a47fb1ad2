SELECT u.number AS user_no, i.number AS item_no, coalesce(r.rating, 1)::FLOAT AS rating
FROM query_table($ratings) AS r
JOIN _recsql_users AS u ON r.user_id = u.id
JOIN _recsql_items AS i ON r.item_id = i.id
