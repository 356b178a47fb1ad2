-- Each cluster's average rating of each item that it rated.
--   ratings    a table with user_id, item_id, rating, one row per pair
--   clusters   a table with user_id, cluster
--   shrinkage  pulls a thin average toward the item's mean, as if that many more users gave it
-- Columns: cluster, item_id, average, raters.
CREATE OR REPLACE MACRO recsql.cluster_item_avg(ratings, clusters, shrinkage := 0) AS TABLE
WITH
_avg_arguments AS (SELECT shrinkage::DOUBLE AS _shrinkage),

_avg_members AS (SELECT DISTINCT _c.user_id, _c.cluster FROM query_table(clusters) AS _c),

_avg_sums AS (
    SELECT _c.cluster, _r.item_id, sum(_r.rating)::DOUBLE AS total, count(_r.rating) AS raters
    FROM query_table(ratings) AS _r
    JOIN _avg_members AS _c ON _r.user_id = _c.user_id
    WHERE _r.rating IS NOT NULL AND _c.cluster IS NOT NULL
    GROUP BY _c.cluster, _r.item_id
)

SELECT
    _s.cluster,
    _s.item_id,
    -- Rounded, so that the mean of 3.3, 3.3 and 3.3 reaches a gamma of 3.3.
    round(
        (_s.total + _a._shrinkage * sum(_s.total) OVER _item / sum(_s.raters) OVER _item)
        / (_s.raters + _a._shrinkage),
        12
    ) AS average,
    _s.raters
FROM _avg_sums AS _s, _avg_arguments AS _a
WINDOW _item AS (PARTITION BY _s.item_id);

COMMENT ON MACRO TABLE recsql.cluster_item_avg IS 'The average rating of each item within each cluster of users. Example: FROM recsql.cluster_item_avg(''recsql.ratings'', ''recsql.user_clusters'')';
