-- _request, _history, _activity, _allowed, _links → _pairs: each asker's most relevant items, of the pool
-- with most reach, the 80 best sellers and the asker's own. Only a linked item can overtake a more
-- popular one, so the linked items and the most popular are all that need a look.
_offered AS (
    SELECT
        _i.item_no,
        _i.popularity,
        _i.is_new,
        row_number() OVER (ORDER BY _i.popularity DESC NULLS LAST, _i.item_no ASC) AS place
    FROM _allowed AS _i
),

_seeds AS (
    SELECT _u.asker, _i.item_no
    FROM _activity AS _u
    JOIN _offered AS _i ON _u.pool + _u.items >= _i.place
    UNION ALL
    SELECT _h.asker, _h.item_no FROM _history AS _h
),

_followed AS (
.read sql/serving/stages/followed.sql
),

.read sql/serving/stages/reached.sql

_pool AS (
    FROM _reached AS _c
    WHERE _c.keeps_rated OR NOT _c.had
    QUALIFY _c.times IS NOT NULL OR _c.place <= 80 OR _c.pool >= row_number() OVER (
        PARTITION BY _c.asker ORDER BY _c.had ASC, _c.reach DESC, _c.item_no ASC
    )
),

.read sql/serving/stages/relevance.sql

_pairs AS (
    SELECT _r.asker, _r.item_no, _r.item_id, _r.is_new, _r.has_history, _r.relevance, 1 AS boost
    FROM _relevance AS _r
    QUALIFY _r.shortlist_length >= row_number() OVER (
        PARTITION BY _r.asker ORDER BY _r.relevance DESC, _r.item_no ASC
    )
),
