CREATE SCHEMA recsql;

CREATE MACRO exported(name) AS TABLE
FROM read_parquet(getvariable('folder') || '/' || name || '.parquet', hive_partitioning = false);

SET VARIABLE folder = ?;
