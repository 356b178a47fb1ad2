-- One row on the model $model, or none if there is no such model.
SELECT
    m.*,
    s.stale_users,
    s.thresholds_changed,
    EXISTS (
        FROM duckdb_tables()
        WHERE database_name = current_database() AND schema_name = 'recsql' AND table_name = 'snapshot'
    ) AS is_snapshot
FROM recsql.models AS m
JOIN recsql.staleness AS s ON m.model = s.model
WHERE m.model = $model;
