-- The items that no list may hold.
SELECT i.number FROM _recsql_items AS i ANTI JOIN recsql.items AS c ON i.id = c.item_id
WHERE (SELECT catalogue FROM recsql.log_settings);
