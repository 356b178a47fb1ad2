-- The rows of _reorders for a table's users, from a kernel's `scores`: asker, item_no, relevance, is_new.
CREATE OR REPLACE MACRO recsql._scored_reorders(
    users, scores, n, model, allow := NULL, deny := NULL, among := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
.read sql/serving/stages/reorder_request.sql
_askers AS (FROM recsql._askers(users)),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/own_items.sql

_pairs AS (
    SELECT _s.*, _i.item_id, _i.boost, _i.label
    FROM query_table(scores) AS _s
    JOIN _wanted AS _w ON _s.asker = _w.asker AND _s.item_no = _w.item_no
    JOIN _items AS _i ON _s.item_no = _i.item_no
),

.read sql/serving/stages/reorders.sql
;
