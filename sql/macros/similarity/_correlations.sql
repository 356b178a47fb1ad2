-- The correlation of each left number with each larger right number, over the cells that meet.
--   lefts, rights  tables with number, meeting, rating
--   centred        true for Pearson; false for the cosine, which suits residuals
-- Columns: a, b, common, pcc. pcc is NULL where either side does not vary.
CREATE OR REPLACE MACRO recsql._correlations(lefts, rights, centred) AS TABLE
WITH _correlated AS (
    SELECT
        _x.number AS a,
        _y.number AS b,
        count(*) AS common,
        CASE
            WHEN centred THEN corr(_x.rating, _y.rating)
            ELSE sum(_x.rating * _y.rating)
                / sqrt(sum(_x.rating * _x.rating) * sum(_y.rating * _y.rating))
        END AS pcc
    FROM query_table(lefts) AS _x
    JOIN query_table(rights) AS _y ON _x.meeting = _y.meeting AND _x.number < _y.number
    GROUP BY _x.number, _y.number
)

SELECT _c.* REPLACE (CASE WHEN isfinite(_c.pcc) THEN greatest(-1, least(1, _c.pcc)) END AS pcc)
FROM _correlated AS _c;
