-- _request, _history, _activity, _wanted (asker, item_no; no pair twice), _items (rows of _allowed)
-- → _pairs: the relevance of just those pairs, with their items' boost and label.
_links AS (
    SELECT _l.*
    FROM @model_links AS _l
    JOIN (SELECT DISTINCT _w.item_no FROM _wanted AS _w) AS _w ON _l.linked_no = _w.item_no
),

_offered AS (SELECT _i.item_no, _i.popularity, _i.is_new FROM _items AS _i),

_seeds AS (SELECT _w.asker, _w.item_no FROM _wanted AS _w),

_followed AS (
.read sql/serving/stages/followed.sql
    SEMI JOIN _wanted AS _w ON _h.asker = _w.asker AND _l.linked_no = _w.item_no
),

.read sql/serving/stages/reached.sql

_pool AS (FROM _reached),

.read sql/serving/stages/relevance.sql

_pairs AS (
    SELECT _r.* EXCLUDE (features, shortlist_length), _i.boost, _i.label
    FROM _relevance AS _r
    JOIN _items AS _i ON _r.item_no = _i.item_no
),
