-- The lists of stages/lists.sql under rules, from its _request, _askers, _history, _activity,
-- _allowed and _links. Besides the usual pool it takes every boosted item, and the best of each group and of
-- the new items, so that the rules leave enough for a full list.
CREATE OR REPLACE MACRO recsql._ruled_lists(model, exclude, groups, max_per_group, boost, new_items) AS TABLE
WITH
_ruled AS (FROM recsql._ruled('_allowed', groups, max_per_group, boost)),
_excluded AS (FROM recsql._excluded('_askers', exclude)),

_offered AS (
    SELECT
        _i.* EXCLUDE (label, item_id),
        -- A number sorts quicker than a text.
        CASE WHEN _i.label IS NOT NULL THEN dense_rank() OVER (ORDER BY _i.label ASC) END AS label,
        row_number() OVER _by_popularity AS place,
        -- How many of the item's kind a list may need, beyond the usual pool.
        CASE
            WHEN _i.label IS NOT NULL THEN _i.cap
            WHEN _i.is_new AND _k._places > 0 THEN _k._places
            WHEN _i.cap IS NOT NULL THEN _m.pool
        END AS most,
        row_number() OVER (
            PARTITION BY _i.is_new, _i.label
            ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC NULLS LAST
        ) AS place_in_kind
    FROM (SELECT new_items::BIGINT AS _places) AS _k, _ruled AS _i, (SELECT _r.pool FROM _request AS _r) AS _m
    WINDOW _by_popularity AS (ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC NULLS LAST)
),

_barred AS (
    SELECT _x.asker, _i.item_no FROM _excluded AS _x JOIN _ruled AS _i ON _x.item_id = _i.item_id
),

_depths AS (
    SELECT _u.asker, _u.pool, _u.items + count(_x.asker) AS barred
    FROM _activity AS _u
    LEFT JOIN _barred AS _x ON _u.asker = _x.asker
    GROUP BY _u.asker, _u.pool, _u.items
),

_seeds AS (
    SELECT _d.asker, _i.item_no
    FROM _depths AS _d
    JOIN _offered AS _i ON _d.pool + _d.barred >= _i.place
    UNION ALL
    SELECT _d.asker, _i.item_no
    FROM _depths AS _d
    JOIN _offered AS _i ON _d.barred >= _i.place_in_kind - _i.most
    UNION ALL
    SELECT _d.asker, _i.item_no FROM _depths AS _d, _offered AS _i WHERE _i.boost > 1
    UNION ALL
    SELECT _h.asker, _h.item_no FROM _history AS _h
),

_followed AS (
.read sql/serving/stages/followed.sql
),

.read sql/serving/stages/reached.sql

_open AS (
    SELECT
        _c.*,
        _c.most >= row_number() OVER (
            PARTITION BY _c.asker, _c.is_new, _c.label ORDER BY _c.reach DESC, _c.item_no ASC
        ) AS leads
    FROM _reached AS _c
    LEFT JOIN _barred AS _x ON _c.asker = _x.asker AND _c.item_no = _x.item_no
    WHERE _x.asker IS NULL AND (_c.keeps_rated OR NOT _c.had)
),

_pool AS (
    FROM _open AS _c
    QUALIFY _c.times IS NOT NULL OR _c.place <= 80 OR _c.boost > 1 OR _c.pool >= row_number() OVER (
        PARTITION BY _c.asker ORDER BY _c.had ASC, _c.reach * least(_c.boost, 1) DESC, _c.item_no ASC
    ) OR (_c.leads AND _c.pool >= row_number() OVER (
        PARTITION BY _c.asker, _c.is_new, _c.leads ORDER BY _c.reach DESC, _c.item_no ASC
    ))
),

.read sql/serving/stages/relevance.sql

-- Under a cap all go on, since the most relevant may be of one group.
_pairs AS (
    SELECT _r.* EXCLUDE (features, shortlist_length), _i.boost
    FROM _relevance AS _r
    JOIN _offered AS _i ON _r.item_no = _i.item_no
    QUALIFY _r.is_new OR _i.cap IS NOT NULL OR _r.shortlist_length >= row_number() OVER (
        PARTITION BY _r.asker ORDER BY _r.relevance * _i.boost DESC, _r.item_no ASC
    )
),

.read sql/serving/stages/predicted.sql
.read sql/serving/stages/ranked.sql
,

_labelled AS (SELECT _r.*, _i.label FROM _ranked AS _r JOIN _offered AS _i ON _r.item_no = _i.item_no)

FROM recsql._capped('_labelled', max_per_group, new_items);
