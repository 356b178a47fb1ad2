table_name: recsql_verdicts
description: What each evaluation since the fit found, or a note to run one.
uuid: 439dd6aa-f787-5e14-96ef-84d3e92dcd48
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  WITH judged AS (SELECT * FROM recsql.metrics WHERE verdict IS NOT NULL)
  SELECT
    model, split, strftime(cutoff, '%Y-%m-%d') AS cutoff,
    coalesce(verdict, 'No backtest since the fit: run recsql evaluate, then publish.') AS verdict
  FROM recsql.models
  LEFT JOIN judged USING (model)
columns:
- {column_name: model, type: VARCHAR}
- {column_name: split, type: VARCHAR}
- {column_name: cutoff, type: VARCHAR}
- {column_name: verdict, type: VARCHAR}
