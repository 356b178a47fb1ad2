-- recsql.evaluate, on a connection from recsql.connect(). An argument left NULL keeps its default.
--   test     a table of test ratings, in place of a split
--   options  a struct of any other options, the fit's too, such as {test_share: 0.1, clusters: 5}
-- Columns: method, rmse, mae, precision, recall, f1, ndcg, coverage, fallback_share, alpha, beta,
--   gamma, test_ratings.
CREATE OR REPLACE MACRO recsql.evaluate(
    model := 'default', split := NULL, folds := NULL, n := NULL, metrics := NULL, controls := NULL,
    test := NULL, predictor := NULL, options := NULL
) AS TABLE
WITH _evaluate_job AS (
    SELECT 'evaluate' AS name, json_object(
        'model', model::VARCHAR, 'split', split, 'folds', folds, 'n', n, 'metrics', metrics,
        'controls', controls, 'test', test, 'predictor', predictor, 'options', options
    ) AS arguments
)

SELECT unnest(from_json(_j.result, '[{
    "method": "VARCHAR", "rmse": "DOUBLE", "mae": "DOUBLE", "precision": "DOUBLE",
    "recall": "DOUBLE", "f1": "DOUBLE", "ndcg": "DOUBLE", "coverage": "DOUBLE",
    "fallback_share": "DOUBLE", "alpha": "DOUBLE", "beta": "DOUBLE", "gamma": "DOUBLE",
    "test_ratings": "BIGINT"
}]'), recursive := true)
FROM recsql._job('_evaluate_job', '@file_stamp') AS _j;

COMMENT ON MACRO TABLE recsql.evaluate IS 'Only on recsql.connect() in Python: measure the settings of a model on unseen ratings, beside the controls. Example: FROM recsql.evaluate(predictor := ''bias'', metrics := [''rmse'', ''f1''])';
