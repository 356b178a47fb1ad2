-- The model's items that are in the catalogue and pass a call's filters. Only a bare NULL means no
-- `allow`: a query that finds nothing gives a NULL with a type, and allows nothing.
-- Columns: item_no, item_id, popularity, is_new, and the boost and label of an item under no rule.
CREATE OR REPLACE MACRO recsql._allowed(model, allow, deny, among) AS TABLE
WITH
_allowed_items AS (
    SELECT _i.item_no AS _no, _i.item_id AS _id, _i.popularity AS _popularity, _i.events AS _events
    FROM @model_items AS _i
),

_allowed_among AS (
    SELECT _i.*
    FROM _allowed_items AS _i
    JOIN (
        -- item_id means the outer one only if the table has none.
        SELECT DISTINCT recsql._item_key(_given._id) AS _id
        FROM (SELECT error('among needs a table with a column item_id') AS item_id),
            (SELECT item_id AS _id FROM query_table(coalesce(among, 'recsql.model_items'))) AS _given
    ) AS _t ON _i._id = _t._id
)

SELECT
    _i._no AS item_no,
    _i._id AS item_id,
    _i._popularity AS popularity,
    _i._events IS NOT DISTINCT FROM 0 AS is_new,
    1::DOUBLE AS boost,
    NULL::VARCHAR AS label
-- A CTE that is not named in a query_table is never planned.
FROM (
    SELECT
        typeof(allow) = '"NULL"' AS _any,
        list_transform(allow::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _allow,
        list_transform(deny::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _deny
) AS _a
CROSS JOIN query_table(CASE WHEN among IS NULL THEN '_allowed_items' ELSE '_allowed_among' END) AS _i
.if catalogue
JOIN recsql.items AS _c ON _i._id = _c.item_id
.end
WHERE (_a._any OR list_contains(_a._allow, _i._id)) AND list_contains(_a._deny, _i._id) IS NOT TRUE;
