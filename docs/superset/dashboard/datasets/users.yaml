table_name: recsql_users
description: The choices of the filter User. Ids are text, in the order of their own type.
uuid: 6e45af20-8114-59a1-8889-de263f0cc5ed
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT CAST(u.user_id AS VARCHAR) AS user_id, row_number() OVER (ORDER BY u.user_id ASC) AS place
  FROM (SELECT DISTINCT user_id FROM recsql.ratings) AS u
columns:
- {column_name: user_id, type: VARCHAR, verbose_name: user}
- {column_name: place, type: BIGINT}
metrics:
- {metric_name: place, expression: min(place)}
