table_name: recsql_products
description: The choices of the filter Product, best sellers first.
uuid: 4baef34f-7d04-5ab5-bcda-4f012e38e732
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    concat(t.title || ' ', '#', item_id) AS product,
    row_number() OVER (ORDER BY r.users DESC NULLS LAST, item_id ASC) AS place
  FROM (SELECT item_id, count(*) AS users FROM recsql.ratings GROUP BY item_id) AS r
  FULL JOIN recsql.item_titles AS t USING (item_id)
columns:
- {column_name: product, type: VARCHAR}
- {column_name: place, type: BIGINT}
metrics:
- {metric_name: place, expression: min(place)}
