-- The attributes that long_form registered, with ids in their stored type.
SELECT objects.@id AS id, held.attribute, held.value
FROM @held AS held
JOIN recsql.@table AS objects ON objects.@id::VARCHAR = held.id;
