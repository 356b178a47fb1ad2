SELECT user_id::VARCHAR AS user_id, rows_digest FROM recsql._row_digests;
