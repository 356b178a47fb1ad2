INSERT INTO recsql.model_items BY NAME
SELECT $model AS model, r.*, i.id AS item_id
FROM _recsql_rows AS r
JOIN _recsql_items AS i ON r.item_no = i.number
ORDER BY r.item_no;
