table_name: recsql_lists
description: The stored lists. Ids are text here, whatever type they are stored in.
uuid: 914562c5-c8a2-5285-b248-84373f0c2510
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    model, CAST(user_id AS VARCHAR) AS user_id, rank,
    coalesce(title, CAST(item_id AS VARCHAR)) AS item, score, predicted_rating, reason
  FROM recsql.recommendations
columns:
- {column_name: model, type: VARCHAR}
- {column_name: user_id, type: VARCHAR, verbose_name: user}
- {column_name: rank, type: INTEGER}
- {column_name: item, type: VARCHAR}
- {column_name: score, type: DOUBLE}
- {column_name: predicted_rating, type: DOUBLE, verbose_name: predicted rating}
- {column_name: reason, type: VARCHAR}
