-- The items most like one item: those that the same people pick and like or, for an item that
-- nobody has rated, those with the most similar attributes.
-- Columns: rank, item_id, similarity, title.
CREATE OR REPLACE MACRO recsql.similar_items(
    item, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_asked AS (SELECT recsql._item_key(item) AS _item),
_items AS (FROM recsql._of('model_items', model)),
_similar AS (FROM recsql._of('model_similar', model)),
_allowed AS (FROM recsql._allowed(model, allow, deny, among))

SELECT
    (row_number() OVER _best_first)::INTEGER AS rank,
    _o.item_id,
    _s.similarity::DOUBLE AS similarity,
    _t.title
FROM _asked AS _a
JOIN _items AS _i ON _a._item = _i.item_id
JOIN _similar AS _s ON _i.item_no = _s.item_no
JOIN _allowed AS _o ON _s.similar_no = _o.item_no
LEFT JOIN recsql.item_titles AS _t ON _o.item_id = _t.item_id
CROSS JOIN _request AS _m
WINDOW _best_first AS (ORDER BY _s.similarity DESC, _s.similar_no)
QUALIFY row_number() OVER _best_first <= _m.list_length
-- The planner can see that an unknown model has no rows, and would skip the request's checks.
UNION ALL
SELECT NULL, NULL, NULL, NULL FROM _request AS _m WHERE _m.model IS NULL
ORDER BY rank;

COMMENT ON MACRO TABLE recsql.similar_items IS 'The items most like one item. Example: FROM recsql.similar_items(1, n := 5)';
