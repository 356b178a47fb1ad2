table_name: recsql_trending
description: What sold most at the end of the data.
uuid: 301545b7-69b0-549a-afb9-284a83e953a1
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT model, rank, coalesce(title, CAST(item_id AS VARCHAR)) AS item, score, growth
  FROM recsql.trending_items
  WHERE rank <= 100
columns:
- {column_name: model, type: VARCHAR}
- {column_name: rank, type: INTEGER}
- {column_name: item, type: VARCHAR}
- {column_name: score, type: DOUBLE, verbose_name: recent sales}
- {column_name: growth, type: DOUBLE}
