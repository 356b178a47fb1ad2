-- The share of the items with training events that the table `lists` holds.
SELECT count(DISTINCT item_id) FILTER (item_id IN (SELECT item_id FROM lists)) / count(DISTINCT item_id)
FROM recsql.rating_rows
