-- A list for an anonymous basket, each item of which counts as liked.
--   items     a list of item ids
--   in_order  the items are a visit, the last being the latest
-- The other arguments and the columns are recommend's, less user_id.
CREATE OR REPLACE MACRO recsql.recommend_basket(
    items, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    include_rated := NULL, order_by := 'relevance', alpha := NULL, beta := NULL, gamma := NULL,
    in_order := false, exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL, new_items := NULL
) AS TABLE
SELECT * EXCLUDE (user_id) FROM (
WITH
_request AS (
    FROM recsql._request(model, '@file_stamp', n, include_rated, order_by, alpha, beta, gamma)
),
_askers AS (SELECT 0 AS asker, recsql._user_key(NULL) AS user_id),
_items AS (FROM @model_items),

_basket AS (
    SELECT unnest(_b._ids) AS _id, generate_subscripts(_b._ids, 1) * _b._in_order::INTEGER AS _step
    FROM (SELECT items::VARCHAR[] AS _ids, coalesce(in_order::BOOLEAN, false) AS _in_order) AS _b
),

_moments AS (
    SELECT DISTINCT
        0 AS asker,
        _i.item_no,
        _b._step AS step,
        NULL::DOUBLE AS dated,
        0 AS position,
        1 AS kind,
        1 AS events,
        greatest(_m.liked_from, (_m.liked_from + _m.high) / 2) AS stars,
        1::DOUBLE AS quantity
    FROM _basket AS _b
    JOIN _items AS _i ON recsql._item_key(_b._id) = _i.item_id
    CROSS JOIN _request AS _m
),

.read sql/serving/stages/lists.sql
);

COMMENT ON MACRO TABLE recsql.recommend_basket IS 'A list for an anonymous basket of items, or with in_order the next item of a visit. Example: FROM recsql.recommend_basket([1, 2])';
