SELECT i.item_id, t.title@columns
FROM recsql.items AS i
LEFT JOIN recsql.item_titles AS t ON i.item_id = t.item_id
ORDER BY i.item_id ASC;
