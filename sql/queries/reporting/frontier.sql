-- The frontier with and without the gate, thinned to one cell for each 0.002 of recall.
SELECT gate, alpha, beta, gamma, "precision", recall, f1
FROM recsql.frontier
WHERE model = $model
QUALIFY row_number() OVER (PARTITION BY gate, floor(recall / 0.002) ORDER BY recall DESC) = 1
ORDER BY gate ASC, recall ASC;
