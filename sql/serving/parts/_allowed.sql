-- The model's items that are in the catalogue and pass a call's filters. Only a bare NULL means no
-- `allow`: a query that finds nothing gives a NULL with a type, and allows nothing.
-- Columns: item_no, item_id, popularity, is_new, and the boost and label of an item under no rule.
CREATE OR REPLACE MACRO recsql._allowed(model, allow, deny, among) AS TABLE
WITH
_allowed_items AS (FROM recsql._of('model_items', model)),

_allowed_ids AS (
    SELECT
        typeof(allow) = '"NULL"' AS _any,
        list_transform(allow::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _allow,
        list_transform(deny::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _deny
),

_allowed_listed AS (
    SELECT
        _i.item_no,
        _i.item_id,
        _i.popularity,
        _i.events IS NOT DISTINCT FROM 0 AS is_new,
        1::DOUBLE AS boost,
        NULL::VARCHAR AS label
    FROM _allowed_ids AS _a, _allowed_items AS _i
    WHERE (_a._any OR list_contains(_a._allow, _i.item_id))
        AND list_contains(_a._deny, _i.item_id) IS NOT TRUE
),

_allowed_stocked AS (
    SELECT _i.* FROM _allowed_listed AS _i JOIN recsql.items AS _c ON _i.item_id = _c.item_id
),

-- A CTE that is not named in a query_table is never planned.
_allowed_current AS (
    FROM query_table(CASE WHEN @catalogue THEN '_allowed_stocked' ELSE '_allowed_listed' END)
),

_allowed_among AS (
    SELECT _i.*
    FROM _allowed_current AS _i
    JOIN (
        SELECT DISTINCT recsql._item_key(_t.item_id) AS item_id
        FROM query_table(coalesce(among, '_allowed_items')) AS _t
    ) AS _t ON _i.item_id = _t.item_id
)

FROM query_table(CASE WHEN among IS NULL THEN '_allowed_current' ELSE '_allowed_among' END);
