-- Pearson correlation of every two items, centred on the means of the users they have in common.
--   ratings     a table with user_id, item_id, rating; the repeats of a pair count as their mean
--   min_common  pairs with fewer users in common are left out
-- Columns: a, b, common, pcc, for a < b. pcc is NULL where either item's ratings do not vary.
CREATE OR REPLACE MACRO recsql.item_pcc(ratings, min_common := 2) AS TABLE
WITH _item_pcc_cells AS (
    SELECT _r.item_id AS id, _r.user_id AS other, _r.rating::DOUBLE AS rating
    FROM query_table(ratings) AS _r
)

-- `_late` keeps DuckDB from looking up other macros until the call, so an export can be imported.
SELECT _p.* FROM (SELECT concat(ratings)) AS _late, recsql._pcc('_item_pcc_cells', min_common) AS _p;

COMMENT ON MACRO TABLE recsql.item_pcc IS 'The Pearson correlation of every two items that have ratings in common. Example: FROM recsql.item_pcc(''recsql.ratings'')';
