table_name: recsql_similar
description: The items most like each product.
uuid: 156fb180-0f7d-51c7-bf0b-2348ff1d8fa2
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    model, concat(title || ' ', '#', item_id) AS product, rank,
    coalesce(similar_title, CAST(similar_item_id AS VARCHAR)) AS item, similarity
  FROM recsql.item_similarities
  WHERE rank <= 10
columns:
- {column_name: model, type: VARCHAR}
- {column_name: product, type: VARCHAR}
- {column_name: rank, type: INTEGER}
- {column_name: item, type: VARCHAR}
- {column_name: similarity, type: DOUBLE}
