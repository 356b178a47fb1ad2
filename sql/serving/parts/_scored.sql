-- Every row of `pairs` (user_id, item_id), in order, with the estimate under the caller's _request.
-- Columns: pair (the row as a struct), user_id, item_id, and those of stages/verdicts.sql.
CREATE OR REPLACE MACRO recsql._scored(model, pairs) AS TABLE
WITH
.read sql/serving/stages/given_pairs.sql
.read sql/serving/stages/moments.sql
.read sql/serving/stages/pair_ratings.sql

_scored_numbered AS (
    SELECT _r.*, _a.asker, coalesce(_i.item_no, -1) AS item_no
    FROM _given AS _r
    JOIN _askers AS _a ON _r.user_id IS NOT DISTINCT FROM _a.user_id
    LEFT JOIN @model_items AS _i ON _r.item_id = _i.item_id
),

_pairs AS (SELECT DISTINCT _n.asker, _n.item_no FROM _scored_numbered AS _n),
.read sql/serving/stages/profiles.sql
.read sql/serving/stages/estimates.sql
.read sql/serving/stages/verdicts.sql

SELECT _n.pair, _n.user_id, _n.item_id, _e.* EXCLUDE (asker, item_no)
FROM _scored_numbered AS _n
JOIN _verdicts AS _e ON _n.asker = _e.asker AND _n.item_no = _e.item_no
ORDER BY _n.place ASC NULLS LAST;
