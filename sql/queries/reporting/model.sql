-- One row on the model $model, or none if there is no such model.
SELECT
    m.*,
    i.fingerprint,
    recsql._objective(m.options ->> 'objective', m.min_precision, m.options ->> 'min_recall') AS objective,
    [m.alpha, m.beta, m.gamma] IS DISTINCT FROM [i.fitted_alpha, i.fitted_beta, i.fitted_gamma]
        AS thresholds_changed,
    g."precision" AS gate_precision,
    g.recall AS gate_recall,
    EXISTS (
        FROM duckdb_tables()
        WHERE database_name = current_database() AND schema_name = 'recsql' AND table_name = 'snapshot'
    ) AS is_snapshot
FROM recsql.models AS m
JOIN recsql.model_info AS i ON m.model = i.model
LEFT JOIN recsql.grid AS g
    ON m.model = g.model AND m.alpha = g.alpha AND m.beta = g.beta AND m.gamma = g.gamma
WHERE m.model = $model;
