-- The row of test_grid for the thresholds that are best in the grid named $chosen_on.
WITH
cells AS (FROM query_table($chosen_on) WHERE alpha = beta OR NOT $plain),

best AS (
    FROM recsql.best_thresholds(
        'cells', min_precision := $floor::DOUBLE, standard_errors := $standard_errors
    )
)

SELECT alpha, beta, if(alpha > beta, gamma, NULL) AS gamma, "precision", recall, f1
FROM test_grid SEMI JOIN best USING (alpha, beta, gamma)
