table_name: recsql_together
description: What is in the same orders as each product.
uuid: 49971ff2-c0d0-5fab-8a36-e894f345c04e
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    model, concat(title || ' ', '#', item_id) AS product, rank,
    coalesce(other_title, CAST(other_item_id AS VARCHAR)) AS item, orders, confidence, lift
  FROM recsql.items_bought_together
  WHERE rank <= 10
columns:
- {column_name: model, type: VARCHAR}
- {column_name: product, type: VARCHAR}
- {column_name: rank, type: INTEGER}
- {column_name: item, type: VARCHAR}
- {column_name: orders, type: BIGINT, verbose_name: orders with both}
- {column_name: confidence, type: DOUBLE, verbose_name: share of its orders}
- {column_name: lift, type: DOUBLE, verbose_name: times chance}
