table_name: recsql_user_notes
description: For each model and user, whether there is a list and whether it is current.
uuid: c50f128d-e801-5f85-95f0-74bffd6d9d2e
database_uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
cache_timeout: -1
sql: |
  WITH
  listed AS (SELECT model, user_id FROM recsql.recommendations WHERE rank = 1),
  known AS (SELECT model, user_id FROM recsql.user_clusters UNION SELECT model, user_id FROM listed)
  SELECT
    model, CAST(user_id AS VARCHAR) AS user_id,
    CASE
      WHEN known.model IS NULL THEN 'No list: this user came after the fit. Fit and publish.'
      WHEN listed.model IS NULL THEN 'No list: the fit stored no item for this user.'
      WHEN stale.model IS NOT NULL THEN 'STALE: this user''s data changed after the fit.'
      ELSE 'This user''s data is as it was at the fit.'
    END AS note
  FROM known
  LEFT JOIN listed USING (model, user_id)
  FULL JOIN recsql.stale_users AS stale USING (model, user_id)
columns:
- {column_name: model, type: VARCHAR}
- {column_name: user_id, type: VARCHAR, verbose_name: user}
- {column_name: note, type: VARCHAR}
metrics:
# An aggregate gives a row even when the filter matches nobody.
- metric_name: about
  verbose_name: note
  expression: >-
    CASE count(*) WHEN 0 THEN 'No list: there is no such user.' WHEN 1 THEN max(note)
    ELSE 'Choose a model and a user.' END
