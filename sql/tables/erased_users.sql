CREATE TABLE IF NOT EXISTS recsql.erased_users (user_id VARCHAR PRIMARY KEY);

COMMENT ON TABLE recsql.erased_users IS 'Erased users who still have rows in your own tables, which recsql does not read. Delete an id to undo that. Example: FROM recsql.erased_users';
