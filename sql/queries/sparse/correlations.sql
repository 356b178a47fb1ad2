-- Each left row's best right rows by shrunk Pearson correlation. Ties go to the lower number.
WITH weighed AS (
    SELECT a, b - $shift AS b, round(pcc * common / (common + $shrinkage), 9) AS weight
    FROM recsql._correlations('lefts', 'rights', true)
    WHERE common >= 2 AND pcc IS NOT NULL AND (a <> b - $shift OR NOT $skip_self)
)

SELECT a, row_number() OVER (PARTITION BY a ORDER BY weight DESC, b ASC) - 1 AS place, b, weight
FROM weighed
QUALIFY place < $k;
