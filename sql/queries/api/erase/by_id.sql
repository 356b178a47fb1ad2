DELETE FROM recsql.@table
.read sql/queries/api/erase/is_the_user.sql
