-- Every event of the source as it was loaded. A role that the source lacks is a typed NULL.
CREATE OR REPLACE VIEW recsql.rating_rows AS
SELECT @columns FROM (@rows);
