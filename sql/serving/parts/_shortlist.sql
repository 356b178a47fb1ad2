-- Each asker's most relevant allowed items: of the pool with most reach, the 80 best sellers and the
-- asker's own. Only a linked item can overtake a more popular one, so the linked items and the most
-- popular are all that need a look. Columns: those of _relevance, less the features.
CREATE OR REPLACE MACRO recsql._shortlist(model, request, history, activity, allowed) AS TABLE
WITH
_shortlist_links AS (FROM recsql._of('model_links', model)),

_shortlist_items AS (
    SELECT
        _i.* EXCLUDE (item_id),
        row_number() OVER (ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC NULLS LAST) AS place
    FROM query_table(allowed) AS _i
),

_shortlist_seeds AS (
    SELECT _u.asker, _i.item_no
    FROM query_table(activity) AS _u
    JOIN _shortlist_items AS _i ON _u.pool + _u.items >= _i.place
    UNION ALL
    SELECT _h.asker, _h.item_no FROM query_table(history) AS _h
),

_shortlist_pool AS (
    FROM recsql._reached('_shortlist_links', history, activity, '_shortlist_seeds', '_shortlist_items') AS _c
    WHERE _c.keeps_rated OR (_c.times > 0) IS NOT TRUE
    QUALIFY _c.times IS NOT NULL OR _c.place <= 80 OR _c.pool >= row_number() OVER (
        PARTITION BY _c.asker
        ORDER BY (_c.times > 0) IS TRUE ASC NULLS LAST, _c.reach DESC NULLS LAST, _c.item_no ASC NULLS LAST
    )
)

SELECT _r.* EXCLUDE (features)
FROM recsql._relevance(model, request, '_shortlist_pool') AS _r
QUALIFY _r.shortlist_length >= row_number() OVER (
    PARTITION BY _r.asker ORDER BY _r.relevance DESC NULLS LAST, _r.item_no ASC NULLS LAST
);
