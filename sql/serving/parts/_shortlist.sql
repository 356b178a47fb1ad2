-- Each asker's most relevant allowed items: relevance = popularity + max(0, Σ contributions).
--   allowed: see _allowed.  Columns: asker, item_no, item_id, relevance.
--
-- Only a linked item can overtake a more popular one, so the linked items and the most popular
-- unrated ones are all that need a look.
CREATE OR REPLACE MACRO recsql._shortlist(model, request, profiles, history, allowed) AS TABLE
WITH
_shortlist_popular AS (
    SELECT _i.item_no, row_number() OVER (ORDER BY _i.popularity DESC, _i.item_no) AS place
    FROM query_table(allowed) AS _i
),

_shortlist_terms AS (
    SELECT _c.asker, _c.item_no, _c.contribution, false AS barred
    FROM recsql._contributions(model, request, history) AS _c
    UNION ALL
    SELECT _u.asker, _p.item_no, 0, false
    FROM query_table(profiles) AS _u, query_table(request) AS _m, _shortlist_popular AS _p
    WHERE _p.place <= _m.shortlist_length + _u.ratings
    UNION ALL
    SELECT _h.asker, _h.item_no, 0, NOT _m.keeps_rated
    FROM query_table(history) AS _h, query_table(request) AS _m
),

_shortlist_sums AS (
    SELECT _t.asker, _t.item_no, sum(_t.contribution) AS total, bool_or(_t.barred) AS barred
    FROM _shortlist_terms AS _t
    GROUP BY _t.asker, _t.item_no
),

_shortlist_relevance AS (
    SELECT
        _t.asker, _t.item_no, _i.item_id, (_i.popularity + greatest(_t.total, 0))::FLOAT AS relevance
    FROM _shortlist_sums AS _t
    JOIN query_table(allowed) AS _i ON _t.item_no = _i.item_no
    WHERE NOT _t.barred
)

SELECT _r.*
FROM _shortlist_relevance AS _r, query_table(request) AS _m
QUALIFY row_number() OVER (PARTITION BY _r.asker ORDER BY _r.relevance DESC, _r.item_no)
    <= _m.shortlist_length;
