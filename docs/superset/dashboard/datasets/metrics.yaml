table_name: recsql_metrics
description: What `recsql evaluate` measured, or a note to run it.
uuid: 93bc6a7b-14da-5fad-a673-c5acf72f80e1
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  WITH measured AS (SELECT * FROM recsql.metrics WHERE split <> 'tuning')
  SELECT
    model, split,
    coalesce(method, 'Not evaluated since the fit: run recsql evaluate, then publish.') AS method,
    hit_rate, ndcg, ndcg_new, ndcg_repeat, rmse, "precision", recall, f1
  FROM recsql.models
  LEFT JOIN measured USING (model)
columns:
- {column_name: model, type: VARCHAR}
- {column_name: split, type: VARCHAR}
- {column_name: method, type: VARCHAR}
- {column_name: hit_rate, type: DOUBLE, verbose_name: users with a hit}
- {column_name: ndcg, type: DOUBLE, verbose_name: nDCG}
- {column_name: ndcg_new, type: DOUBLE, verbose_name: nDCG on new}
- {column_name: ndcg_repeat, type: DOUBLE, verbose_name: nDCG on repeats}
- {column_name: rmse, type: DOUBLE, verbose_name: RMSE}
- {column_name: precision, type: DOUBLE}
- {column_name: recall, type: DOUBLE}
- {column_name: f1, type: DOUBLE, verbose_name: F1}
