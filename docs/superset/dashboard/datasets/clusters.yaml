table_name: recsql_clusters
description: Each cluster, and what sets it apart.
uuid: 78dc68e9-5467-57ea-a987-8c103c5942ba
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT model, cluster, users, mean_rating, traits, favourite_items
  FROM recsql.clusters
columns:
- {column_name: model, type: VARCHAR}
- {column_name: cluster, type: INTEGER}
- {column_name: users, type: BIGINT}
- {column_name: mean_rating, type: DOUBLE, verbose_name: mean rating}
- {column_name: traits, type: VARCHAR}
- {column_name: favourite_items, type: VARCHAR, verbose_name: favourite items}
