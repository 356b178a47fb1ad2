COMMENT ON TABLE recsql.rating_log IS 'The ratings loaded from files and frames. INSERT new ones here. Example: FROM recsql.rating_log LIMIT 5';
