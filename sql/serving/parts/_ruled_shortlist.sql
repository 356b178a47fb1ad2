-- _shortlist under rules. Besides its items it takes every boosted one, and the best of each group
-- and of the new items, so that the rules leave enough for a full list.
--   ruled: see _ruled.  excluded: see _excluded.  kept_new: how many places new items get.
CREATE OR REPLACE MACRO recsql._ruled_shortlist(
    model, request, history, activity, ruled, excluded, kept_new
) AS TABLE
WITH
_ruled_links AS (FROM recsql._of('model_links', model)),

_ruled_items AS (
    SELECT
        _i.*,
        row_number() OVER _by_popularity AS place,
        -- The most that a list can take of the item's kind, where that is a limit of its own.
        least(_i.cap, CASE WHEN _i.is_new THEN _k._places END) AS most,
        row_number() OVER (
            PARTITION BY _i.is_new, _i.label
            ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC NULLS LAST
        ) AS place_in_kind
    FROM query_table(ruled) AS _i, (SELECT nullif(kept_new::BIGINT, 0) AS _places) AS _k
    WINDOW _by_popularity AS (ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC NULLS LAST)
),

_ruled_depths AS (
    SELECT _u.asker, _u.pool, _u.items + count(_x.asker) AS barred
    FROM query_table(activity) AS _u
    LEFT JOIN query_table(excluded) AS _x ON _u.asker = _x.asker
    GROUP BY _u.asker, _u.pool, _u.items
),

_ruled_seeds AS (
    SELECT _d.asker, _i.item_no
    FROM _ruled_depths AS _d
    JOIN _ruled_items AS _i ON _d.pool + _d.barred >= _i.place
    UNION ALL
    SELECT _d.asker, _i.item_no
    FROM _ruled_depths AS _d
    JOIN _ruled_items AS _i ON _i.place_in_kind <= _d.barred + CASE
        WHEN _i.label IS NULL THEN _d.pool ELSE _i.most
    END
    WHERE _i.most IS NOT NULL
    UNION ALL
    SELECT _d.asker, _i.item_no FROM _ruled_depths AS _d, _ruled_items AS _i WHERE _i.boost > 1
    UNION ALL
    SELECT _h.asker, _h.item_no FROM query_table(history) AS _h
),

_ruled_reached AS (
    SELECT
        _c.*,
        _c.most IS NOT NULL AND (_c.label IS NULL OR _c.most >= row_number() OVER (
            PARTITION BY _c.asker, _c.is_new, _c.label
            ORDER BY _c.reach DESC NULLS LAST, _c.item_no ASC NULLS LAST
        )) AS leads
    FROM recsql._reached('_ruled_links', history, activity, '_ruled_seeds', '_ruled_items') AS _c
    LEFT JOIN query_table(excluded) AS _x ON _c.asker = _x.asker AND _c.item_id = _x.item_id
    WHERE _x.asker IS NULL AND (_c.keeps_rated OR (_c.times > 0) IS NOT TRUE)
),

_ruled_pool AS (
    FROM _ruled_reached AS _c
    QUALIFY _c.times IS NOT NULL OR _c.place <= 80 OR _c.boost > 1 OR _c.pool >= row_number() OVER (
        PARTITION BY _c.asker
        ORDER BY (_c.times > 0) IS TRUE ASC NULLS LAST, _c.reach * least(_c.boost, 1) DESC NULLS LAST, _c.item_no ASC NULLS LAST
    ) OR (_c.leads AND _c.pool >= row_number() OVER (
        PARTITION BY _c.asker, _c.is_new, _c.leads
        ORDER BY _c.reach DESC NULLS LAST, _c.item_no ASC NULLS LAST
    ))
)

-- Under a cap, all go on: the most relevant may be of one group.
SELECT _r.* EXCLUDE (features)
FROM recsql._relevance(model, request, '_ruled_pool') AS _r
QUALIFY _r.is_new OR bool_or(_r.label IS NOT NULL) OVER (PARTITION BY _r.asker)
    OR _r.shortlist_length >= row_number() OVER (
        PARTITION BY _r.asker
        ORDER BY _r.relevance * _r.boost DESC NULLS LAST, _r.item_no ASC NULLS LAST
    );
