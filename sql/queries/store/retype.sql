ALTER TABLE recsql.@table ALTER @column TYPE @type USING @column::VARCHAR;
