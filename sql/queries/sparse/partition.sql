COPY (FROM (@rows) JOIN _recsql_shards USING (row_no)) TO @folder (FORMAT parquet, PARTITION_BY shard);
