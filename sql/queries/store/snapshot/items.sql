SELECT item_id, title
FROM (SELECT item_id FROM recsql.items)
LEFT JOIN recsql.item_titles USING (item_id)
ORDER BY item_id;
