table_name: recsql_trade_off
description: The frontier, read off at even steps of recall so that both lines share them.
uuid: cb7a5d10-9481-538c-a0b9-21a69fec7253
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  WITH segments AS (
    SELECT
      model, gate, recall, "precision",
      lag(recall) OVER (PARTITION BY model, gate ORDER BY recall) AS last_recall,
      lag("precision") OVER (PARTITION BY model, gate ORDER BY recall) AS last_precision
    FROM recsql.frontier
  ),
  steps AS (SELECT step / 50 AS recall FROM range(1, 51) AS numbers(step))
  SELECT
    s.model, s.gate, steps.recall,
    s."precision" + (s.last_precision - s."precision")
      * (s.recall - steps.recall) / (s.recall - s.last_recall) AS best_precision
  FROM segments AS s
  JOIN steps ON steps.recall > s.last_recall AND steps.recall <= s.recall
columns:
- {column_name: model, type: VARCHAR}
- {column_name: gate, type: VARCHAR}
- {column_name: recall, type: DOUBLE}
- {column_name: best_precision, type: DOUBLE}
metrics:
- {metric_name: precision, expression: max(best_precision)}
