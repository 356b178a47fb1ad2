-- Pearson correlation of every two ids, over the others that both have a rating with.
--   cells       a table with id, other, rating; the repeats of a cell count as their mean
--   min_common  pairs with fewer ratings in common are left out
--   centred     false for the cosine
-- Columns: a, b, common, pcc, for a < b.
CREATE OR REPLACE MACRO recsql._pcc(cells, min_common, centred := true) AS TABLE
WITH
_pcc_arguments AS (SELECT min_common::BIGINT AS _min_common),

_pcc_cells AS MATERIALIZED (
    SELECT
        _c.id,
        _c.other,
        -- The mean of three times 0.1 is not 0.1, and the difference would pass for variance.
        CASE WHEN min(_c.rating) = max(_c.rating) THEN min(_c.rating) ELSE avg(_c.rating) END
            AS rating
    FROM query_table(cells) AS _c
    WHERE _c.id IS NOT NULL AND _c.other IS NOT NULL AND isfinite(_c.rating)
    GROUP BY _c.id, _c.other
),

-- Ids become small numbers, and are cut into 8 tiles. Meeting one tile at a time, in id order,
-- keeps the join and the sums in the processor's cache, and skips most pairs with a > b.
_pcc_ids AS MATERIALIZED (
    SELECT _i.id, (row_number() OVER _order)::INTEGER AS number, ntile(8) OVER _order AS tile
    FROM (SELECT DISTINCT _c.id FROM _pcc_cells AS _c) AS _i
    WINDOW _order AS (ORDER BY _i.id ASC)
),

_pcc_right AS MATERIALIZED (
    SELECT
        _i.number,
        _i.tile,
        8 * dense_rank() OVER (ORDER BY _c.other ASC) + _i.tile AS meeting,
        _c.rating
    FROM _pcc_cells AS _c
    JOIN _pcc_ids AS _i ON _c.id = _i.id
    ORDER BY _i.number ASC
),

-- The planner must see that this side is the larger, which it does not through a lateral range.
_pcc_left AS MATERIALIZED (
    SELECT _r.number, _r.meeting - _r.tile + _t.tile AS meeting, _r.rating
    FROM _pcc_right AS _r, range(1, 9) AS _t (tile)
    WHERE _t.tile >= _r.tile
    ORDER BY _t.tile ASC, _r.number ASC
)

SELECT _a.id AS a, _b.id AS b, _p.common, _p.pcc
FROM recsql._correlations('_pcc_left', '_pcc_right', centred) AS _p
JOIN _pcc_ids AS _a ON _p.a = _a.number
JOIN _pcc_ids AS _b ON _p.b = _b.number
WHERE _p.common >= (SELECT _g._min_common FROM _pcc_arguments AS _g);
