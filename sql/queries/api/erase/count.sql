SELECT count(*) FROM @rows
.read sql/queries/api/erase/is_the_user.sql
