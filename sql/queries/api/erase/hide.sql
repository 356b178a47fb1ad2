.read sql/tables/erased_users.sql

INSERT OR IGNORE INTO recsql.erased_users
SELECT DISTINCT user_id::VARCHAR FROM (@rows)
.read sql/queries/api/erase/is_the_user.sql
