SELECT model, @column::VARCHAR
FROM recsql.@table
WHERE TRY_CAST(@column::VARCHAR AS @type)::VARCHAR IS DISTINCT FROM @column::VARCHAR
LIMIT 1;
