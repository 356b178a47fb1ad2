-- Pearson correlation of every two users, centred on the means of the items they have in common.
--   ratings     a table with user_id, item_id, rating; the repeats of a pair count as their mean
--   min_common  pairs with fewer items in common are left out
-- Columns: a, b, common, pcc, for a < b. pcc is NULL where either user's ratings do not vary.
CREATE OR REPLACE MACRO recsql.user_pcc(ratings, min_common := 2) AS TABLE
WITH _user_pcc_cells AS (
    SELECT _r.user_id AS id, _r.item_id AS other, _r.rating::DOUBLE AS rating
    FROM query_table(ratings) AS _r
)

-- `_late` keeps DuckDB from looking up other macros until the call, so an export can be imported.
SELECT _p.* FROM (SELECT concat(ratings)) AS _late, recsql._pcc('_user_pcc_cells', min_common) AS _p;

COMMENT ON MACRO TABLE recsql.user_pcc IS 'The Pearson correlation of every two users who have ratings in common. Example: FROM recsql.user_pcc(''recsql.ratings'')';
