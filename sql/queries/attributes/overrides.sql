SELECT lower(trim(side)), column_name, lower(trim(kind))
FROM recsql.attribute_overrides
ORDER BY ALL;
