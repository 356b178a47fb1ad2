-- Items that were not loaded, but taken from the log, are known only from their first event on.
DELETE FROM recsql.items
WHERE item_id NOT IN (SELECT item_id FROM recsql.rating_rows)
    AND 'items' NOT IN (SELECT role FROM exported('sources'));

DELETE FROM recsql.item_titles WHERE item_id NOT IN (SELECT item_id FROM recsql.items);
