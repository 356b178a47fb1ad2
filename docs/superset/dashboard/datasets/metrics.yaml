table_name: recsql_metrics
description: What `recsql evaluate` measured, for the model and the controls.
uuid: 93bc6a7b-14da-5fad-a673-c5acf72f80e1
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT model, split, method, rmse, "precision", recall, f1, ndcg
  FROM recsql.metrics
  WHERE split <> 'tuning'
columns:
- {column_name: model, type: VARCHAR}
- {column_name: split, type: VARCHAR}
- {column_name: method, type: VARCHAR}
- {column_name: rmse, type: DOUBLE, verbose_name: RMSE}
- {column_name: precision, type: DOUBLE}
- {column_name: recall, type: DOUBLE}
- {column_name: f1, type: DOUBLE, verbose_name: F1}
- {column_name: ndcg, type: DOUBLE, verbose_name: nDCG}
