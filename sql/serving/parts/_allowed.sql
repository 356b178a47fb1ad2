-- The model's items that pass a call's filters. Columns: item_no, item_id, popularity.
CREATE OR REPLACE MACRO recsql._allowed(model, allow, deny, among) AS TABLE
WITH
_allowed_items AS (FROM recsql._of('model_items', model)),
_allowed_ids AS (SELECT allow IS NULL AS _any, allow::VARCHAR[] AS _allow, deny::VARCHAR[] AS _deny),

_allowed_marks AS (
    SELECT recsql._item_key(_t.item_id) AS item_id, 'among' AS mark
    FROM query_table(coalesce(among, '_allowed_items')) AS _t
    UNION ALL
    SELECT recsql._item_key(unnest(_a._allow)), 'allow' FROM _allowed_ids AS _a
    UNION ALL
    SELECT recsql._item_key(unnest(_a._deny)), 'deny' FROM _allowed_ids AS _a
)

SELECT _i.item_no, _i.item_id, _i.popularity
FROM _allowed_items AS _i
JOIN (
    SELECT _k.item_id
    FROM _allowed_marks AS _k, _allowed_ids AS _a
    GROUP BY _k.item_id
    HAVING bool_or(_k.mark = 'among') AND bool_or(_a._any OR _k.mark = 'allow')
        AND NOT bool_or(_k.mark = 'deny')
) AS _p ON _i.item_id = _p.item_id;
