-- How each column of recsql.users and recsql.items is read, and the user's say in it.
CREATE TABLE IF NOT EXISTS recsql.attribute_overrides (
    side VARCHAR NOT NULL,
    column_name VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    PRIMARY KEY (side, column_name)
);

COMMENT ON TABLE recsql.attribute_overrides IS
'Columns that the next fit reads as you say. Example: INSERT OR REPLACE INTO recsql.attribute_overrides VALUES (''user'', ''age'', ''ignore'')';

CREATE TABLE IF NOT EXISTS recsql.column_readings (
    side VARCHAR,
    place INTEGER,
    column_name VARCHAR,
    kind VARCHAR,
    reason VARCHAR,
    distinct_values BIGINT,
    missing_share DOUBLE
);

CREATE OR REPLACE VIEW recsql.attribute_columns AS
SELECT side, column_name, kind, reason, distinct_values, missing_share
FROM recsql.column_readings
ORDER BY side DESC, place;

COMMENT ON VIEW recsql.attribute_columns IS
'How the last fit read each user and item column, and why. Example: FROM recsql.attribute_columns';
