-- $1 is a list of structs, one for each column.
INSERT INTO recsql.column_readings BY NAME
SELECT unnest($1, recursive := true);
