-- The items most like one item: those that the same people pick and like or, for an item with no
-- events, those that are described most alike. Its closest, up to 100, have their exact similarity.
-- All others follow, by the cosine of their vectors times the least of those similarities.
--   allow, deny, among, groups, max_per_group  as in recommend
--   boost  a table of item_id, boost, which multiplies the similarity in the order alone
-- Columns: rank, item_id, similarity, title.
CREATE OR REPLACE MACRO recsql.similar_items(
    item, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_key AS (SELECT recsql._item_key(item) AS _item, concat(groups, max_per_group, boost) <> '' AS _is_ruled),
_items AS (FROM @model_items),
_similar AS (FROM @model_similar),
_vectors AS NOT MATERIALIZED (FROM @model_item_vectors),
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
_ruled AS (FROM recsql._ruled('_allowed', groups, max_per_group, boost)),
_offered AS (
    FROM query_table(CASE WHEN concat(groups, max_per_group, boost) = '' THEN '_allowed' ELSE '_ruled' END)
),

_asked AS (
    SELECT _i.item_no, _k._is_ruled, _m.list_length
    FROM _request AS _m, _key AS _k
    JOIN _items AS _i ON _k._item = _i.item_id
),

_closest AS (
    SELECT _s.similar_no AS item_no, _s.similarity::DOUBLE AS similarity
    FROM _similar AS _s
    JOIN _asked AS _a ON _s.item_no = _a.item_no
),

_kept AS (
    SELECT _o.item_no, _o.item_id, _o.boost, _o.label, _c.similarity, 2 AS cosine
    FROM _offered AS _o
    JOIN _closest AS _c ON _o.item_no = _c.item_no
),

-- No row, and so no search, if the closest fill the list.
_search AS (
    SELECT _v.item_no, _v.vector
    FROM _vectors AS _v
    JOIN (
        FROM _asked AS _a WHERE _a._is_ruled OR _a.list_length > (SELECT count(*) FROM _kept)
    ) AS _a ON _v.item_no = _a.item_no
    -- As a WHERE, this would be worked out for every item before the join.
    QUALIFY max(array_inner_product(_v.vector, _v.vector)) OVER () > 0
),

-- Apart, because a join copies vectors slowly.
_cosines AS MATERIALIZED (
    SELECT _v.item_no, array_inner_product(_v.vector, _q.vector) AS cosine
    FROM _vectors AS _v, _search AS _q
),

_others AS (
    SELECT _o.item_no, _o.item_id, _o.boost, _o.label, _v.cosine, _a.list_length, _a._is_ruled
    FROM _offered AS _o
    JOIN _cosines AS _v ON _o.item_no = _v.item_no
    JOIN _asked AS _a ON _o.item_no <> _a.item_no
    ANTI JOIN _closest AS _c ON _o.item_no = _c.item_no
),

_found AS (
    FROM _kept
    UNION ALL
    SELECT
        _o.item_no, _o.item_id, _o.boost, _o.label,
        (SELECT coalesce(min(_c.similarity), 1) FROM _closest AS _c) * greatest(least(_o.cosine, 1), 0),
        _o.cosine
    FROM _others AS _o
    WHERE _o._is_ruled OR _o.list_length > 100000 OR _o.cosine >= (
        SELECT list_min(max(_b.cosine, least(_b.list_length, 100000))) FROM _others AS _b
    )
),

_ranked AS (
    SELECT
        0 AS asker,
        (row_number() OVER (
            ORDER BY
                _f.similarity * _f.boost DESC NULLS LAST, _f.boost > 0 DESC NULLS LAST,
                _f.cosine DESC NULLS LAST, _f.item_no ASC NULLS LAST
        ))::INTEGER AS rank,
        false AS is_new,
        _f.item_id, _f.label, _f.similarity, _a.list_length
    FROM _found AS _f, _asked AS _a
),

_capped AS (FROM recsql._capped('_ranked', max_per_group)),
_list AS (FROM query_table(CASE WHEN max_per_group IS NULL THEN '_ranked' ELSE '_capped' END))

SELECT _r.rank, _r.item_id, _r.similarity, _t.title
FROM _list AS _r
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
WHERE _r.rank <= _r.list_length
-- The planner can see that an unknown model has no rows, and would skip the request's checks.
UNION ALL
SELECT NULL, NULL, NULL, NULL FROM _request AS _m WHERE _m.model IS NULL
ORDER BY rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.similar_items IS 'The items most like one item. Example: FROM recsql.similar_items(1, n := 5)';
