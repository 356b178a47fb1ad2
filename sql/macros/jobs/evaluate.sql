-- recsql.evaluate, on a connection from recsql.connect(). An argument left NULL keeps its default.
--   cutoff   a date or time: train on everything up to it, and test on what follows
--   horizon  how long the test lasts, as an INTERVAL or as text such as '28 days'
--   test     a table of test ratings or purchases, in place of a split
--   options  a struct of any other options, the fit's too, such as {test_share: 0.1, clusters: 5}
-- Columns: those of recsql.evaluate in Python, a row per method.
CREATE OR REPLACE MACRO recsql.evaluate(
    model := 'default', split := NULL, folds := NULL, n := NULL, metrics := NULL, controls := NULL,
    test := NULL, predictor := NULL, options := NULL, cutoff := NULL, horizon := NULL,
    include_rated := NULL
) AS TABLE
WITH _evaluate_job AS (
    SELECT 'evaluate' AS name, json_object(
        'model', model::VARCHAR, 'split', split, 'folds', folds, 'n', n, 'metrics', metrics,
        'controls', controls, 'test', test, 'predictor', predictor, 'options', options,
        'cutoff', cutoff::VARCHAR, 'horizon', horizon::VARCHAR, 'include_rated', include_rated
    ) AS arguments
)

SELECT unnest(from_json(_j.result, '[{
    "method": "VARCHAR", "rmse": "DOUBLE", "mae": "DOUBLE", "precision": "DOUBLE",
    "recall": "DOUBLE", "f1": "DOUBLE", "ndcg": "DOUBLE", "coverage": "DOUBLE",
    "fallback_share": "DOUBLE", "alpha": "DOUBLE", "beta": "DOUBLE", "gamma": "DOUBLE",
    "test_ratings": "BIGINT", "hit_rate": "DOUBLE", "list_recall": "DOUBLE", "mrr": "DOUBLE",
    "ndcg_se": "DOUBLE", "lead": "DOUBLE", "lead_se": "DOUBLE", "test_users": "BIGINT",
    "ndcg_new": "DOUBLE", "ndcg_new_se": "DOUBLE", "lead_new": "DOUBLE", "lead_new_se": "DOUBLE",
    "test_users_new": "BIGINT",
    "ndcg_repeat": "DOUBLE", "ndcg_repeat_se": "DOUBLE", "lead_repeat": "DOUBLE",
    "lead_repeat_se": "DOUBLE", "test_users_repeat": "BIGINT",
    "half_life": "DOUBLE", "cutoff": "TIMESTAMP", "test_end": "TIMESTAMP", "verdict": "VARCHAR"
}]'), recursive := true)
FROM recsql._job('_evaluate_job', '@file_stamp') AS _j;

COMMENT ON MACRO TABLE recsql.evaluate IS 'Only on recsql.connect() in Python: measure the settings of a model on later or unseen events, beside simple rivals. Example: FROM recsql.evaluate(predictor := ''bias'', metrics := [''rmse'', ''f1''])';
