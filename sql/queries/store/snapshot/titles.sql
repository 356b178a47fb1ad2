-- A log can name items that are not among the loaded ones.
SELECT item_id, title FROM recsql.item_titles ORDER BY item_id ASC;
