table_name: recsql_status
description: Whether the stored lists still agree with the data.
uuid: 72253bf6-371e-52b3-877e-765475f7c5bd
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  SELECT
    model,
    CASE
      WHEN stale_users > 0
        THEN 'STALE: the data of ' || stale_users || ' user(s) changed after the fit. Fit and publish.'
      WHEN thresholds_changed THEN 'STALE: the thresholds changed after the fit. Fit and publish.'
      WHEN catalogue_changed THEN 'STALE: the catalogue changed after the fit. Fit and publish.'
      ELSE 'Current: fitted ' || strftime(fitted_at, '%Y-%m-%d %H:%M') || ' UTC.'
    END AS status
  FROM recsql.staleness
columns:
- {column_name: model, type: VARCHAR}
- {column_name: status, type: VARCHAR, verbose_name: stored lists}
