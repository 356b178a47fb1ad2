-- The model's items that pass a call's filters. Columns: item_no, item_id, popularity.
CREATE OR REPLACE MACRO recsql._allowed(model, allow, deny, among) AS TABLE
WITH
_allowed_items AS (FROM recsql._of('model_items', model)),

_allowed_ids AS (
    SELECT
        list_transform(allow::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _allow,
        list_transform(deny::VARCHAR[], lambda _id: recsql._item_key(_id)) AS _deny
),

_allowed_listed AS (
    SELECT _i.item_no, _i.item_id, _i.popularity
    FROM _allowed_items AS _i, _allowed_ids AS _a
    WHERE list_contains(_a._allow, _i.item_id) IS NOT FALSE
        AND list_contains(_a._deny, _i.item_id) IS NOT TRUE
),

_allowed_among AS (
    SELECT _i.*
    FROM _allowed_listed AS _i
    JOIN (
        SELECT DISTINCT recsql._item_key(_t.item_id) AS item_id
        FROM query_table(coalesce(among, '_allowed_items')) AS _t
    ) AS _t ON _i.item_id = _t.item_id
)

-- A CTE that is not named here is never planned.
FROM query_table(CASE WHEN among IS NULL THEN '_allowed_listed' ELSE '_allowed_among' END);
