-- What is bought in the same order as an item, guests' orders included.
--   item  an id, or a cart as a list of ids. The filters and rules are recommend's.
-- Columns: rank, item_id, orders (those with both), confidence, lift, title. A cart's items add
--   their scores, and a row shows the counts of its strongest pair.
CREATE OR REPLACE MACRO recsql.bought_together(
    item, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
_items AS (FROM @model_items),
_pairs AS (FROM @_order_pairs),

_asked AS (
    SELECT unnest(
        CASE WHEN typeof(_a._item) LIKE '%]' THEN TRY_CAST(_a._item AS VARCHAR[]) ELSE [_a._item::VARCHAR] END
    ) AS _id
    FROM (SELECT item AS _item) AS _a
),

_cart AS (
    SELECT DISTINCT _i.item_no FROM _asked AS _a JOIN _items AS _i ON recsql._item_key(_a._id) = _i.item_id
),

_scored AS (
    SELECT
        _p.other_no AS item_no,
        sum(_p.score)::FLOAT AS worth,
        arg_max({'orders': _p.orders, 'confidence': _p.confidence, 'lift': _p.lift}, (_p.score, _p.item_no)) AS pair
    FROM _cart AS _c
    JOIN _pairs AS _p ON _c.item_no = _p.item_no
    LEFT JOIN _cart AS _own ON _p.other_no = _own.item_no
    WHERE _own.item_no IS NULL
    GROUP BY _p.other_no
),

_best AS (FROM recsql._best_items('_request', '_scored', '_allowed', groups, max_per_group, boost))

SELECT _b.rank, _b.item_id, _b.pair.orders, _b.pair.confidence, _b.pair.lift, _b.title
FROM _best AS _b
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, NULL
FROM _request AS _m
WHERE CASE
    WHEN NOT _m.has_network
        THEN error('bought_together needs a newer fit: fit the model "' || _m.model || '" again')
    ELSE false
END
ORDER BY rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.bought_together IS 'What is bought in the same order as one item, or as a list of items. Example: FROM recsql.bought_together(1, n := 5)';
