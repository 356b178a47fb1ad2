-- recsql.fit, on a connection from recsql.connect(). An argument left NULL keeps its default.
--   options  a struct of any other options, such as {sweeps: 50, stored: 100}
-- Columns: model, predictor, ratings, users, items, clusters, liked_from, alpha, beta, gamma,
--   precision, recall, f1, seconds.
CREATE OR REPLACE MACRO recsql.fit(
    model := 'default', predictor := NULL, clustering := NULL, clusters := NULL, liked_from := NULL,
    min_precision := NULL, seed := NULL, min_recall := NULL, factors := NULL, coupling := NULL,
    options := NULL, include_rated := NULL
) AS TABLE
WITH _fit_job AS (
    SELECT 'fit' AS name, json_object(
        'model', model::VARCHAR, 'predictor', predictor, 'clustering', clustering,
        'clusters', clusters, 'liked_from', liked_from, 'min_precision', min_precision,
        'seed', seed, 'min_recall', min_recall, 'factors', factors, 'coupling', coupling,
        'options', options, 'include_rated', include_rated
    ) AS arguments
)

SELECT unnest(from_json(_j.result, '[{
    "model": "VARCHAR", "predictor": "VARCHAR", "ratings": "BIGINT", "users": "BIGINT",
    "items": "BIGINT", "clusters": "INTEGER", "liked_from": "DOUBLE", "alpha": "DOUBLE",
    "beta": "DOUBLE", "gamma": "DOUBLE", "precision": "DOUBLE", "recall": "DOUBLE",
    "f1": "DOUBLE", "seconds": "DOUBLE"
}]'), recursive := true)
FROM recsql._job('_fit_job', '@file_stamp') AS _j;

COMMENT ON MACRO TABLE recsql.fit IS 'Only on recsql.connect() in Python: fit a model and store it. Example: FROM recsql.fit(model := ''knn'', predictor := ''item_knn'', options := {neighbours: 50})';
