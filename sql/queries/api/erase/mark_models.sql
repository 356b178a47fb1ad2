INSERT INTO recsql.model_erasures
SELECT model FROM recsql.model_users
.read sql/queries/api/erase/is_the_user.sql
