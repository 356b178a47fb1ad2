-- For each alpha and beta, the gamma with the best F1.
SELECT alpha, beta, gamma, "precision", recall, f1
FROM recsql.grid
WHERE model = $model AND f1 IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY alpha, beta ORDER BY f1 DESC, gamma ASC) = 1
ORDER BY alpha ASC, beta ASC;
