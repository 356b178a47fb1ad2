-- The number of the first row of `source` that meets `condition`, and its value in `column`.
SELECT _recsql_row, @column::VARCHAR
FROM (SELECT row_number() OVER () AS _recsql_row, * FROM @source)
WHERE @condition
LIMIT 1;
