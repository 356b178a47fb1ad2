table_name: recsql_models
description: Each model, and when the snapshot was published.
uuid: add423ff-f4b7-5fe3-99be-1bb5d67c17bf
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    model, coalesce(predictor, 'none') AS predictor, ratings, users, items, clusters,
    alpha, beta, gamma,
    strftime(fitted_at, '%Y-%m-%d %H:%M:%S') AS fitted_at,
    strftime(published_at, '%Y-%m-%d %H:%M:%S') AS published_at,
    row_number() OVER (ORDER BY model = 'default' DESC, model ASC) AS place
  FROM recsql.models CROSS JOIN recsql.snapshot
columns:
- {column_name: model, type: VARCHAR}
- {column_name: predictor, type: VARCHAR}
- {column_name: ratings, type: BIGINT}
- {column_name: users, type: BIGINT}
- {column_name: items, type: BIGINT}
- {column_name: clusters, type: INTEGER}
- {column_name: alpha, type: DOUBLE}
- {column_name: beta, type: DOUBLE}
- {column_name: gamma, type: DOUBLE}
- {column_name: fitted_at, type: VARCHAR, verbose_name: fitted (UTC)}
- {column_name: published_at, type: VARCHAR, verbose_name: published (UTC)}
- {column_name: place, type: BIGINT}
metrics:
- {metric_name: place, expression: min(place)}
