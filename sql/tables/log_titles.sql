CREATE OR REPLACE TABLE recsql.log_titles AS FROM @titles ORDER BY item_id ASC;

COMMENT ON TABLE recsql.log_titles IS 'The commonest description of each item in the loaded log. Example: FROM recsql.log_titles LIMIT 5';
