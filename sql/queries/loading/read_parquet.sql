-- Parquet files as one table, with or without the columns that key=value folders name.
FROM read_parquet(@paths, union_by_name = true, hive_partitioning = @folders);
