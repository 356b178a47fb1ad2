-- The attributes that long_form registered, with ids in their stored type.
SELECT items.item_id AS id, held.attribute, held.value
FROM _recsql_item_attributes AS held
JOIN recsql.items AS items ON items.item_id::VARCHAR = held.id;
