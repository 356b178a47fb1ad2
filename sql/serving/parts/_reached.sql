-- Each item that a history links to, and each of `seeds`, with its sums over that history: one for
-- each channel under each weighting. `reach` adds them up, to pick the items that are worth a score.
--   links: rows of model_links.  seeds: asker, item_no.  allowed: see _allowed.
-- Columns: the sums, and those of activity and allowed; times, bought and seen of the history; reach.
CREATE OR REPLACE MACRO recsql._reached(links, history, activity, seeds, allowed) AS TABLE
WITH
_reach_terms AS (
    SELECT
        _h.asker,
        _l.linked_no AS item_no,
        _l.channel,
        _h.sign * _h.slow * _l.weight AS slow,
        _h.sign * _h.fast * _l.weight AS fast,
        _h.sign * _h.last * _l.weight AS last,
        CASE WHEN _h.liked THEN _h.slow * _l.liked_weight ELSE 0 END AS liked
    FROM query_table(history) AS _h
    JOIN query_table(links) AS _l ON _h.item_no = _l.item_no
    UNION ALL
    SELECT _s.asker, _s.item_no, NULL, 0, 0, 0, 0 FROM query_table(seeds) AS _s
),

_reach_sums AS (
    SELECT
        _t.asker,
        _t.item_no,
        sum(CASE WHEN _t.channel = 0 THEN _t.slow ELSE 0 END) AS people_slow,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 0 THEN _t.fast ELSE 0 END) ELSE 0 END AS people_fast,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 0 THEN _t.last ELSE 0 END) ELSE 0 END AS people_last,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 1 THEN _t.slow ELSE 0 END) ELSE 0 END AS next_slow,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 1 THEN _t.fast ELSE 0 END) ELSE 0 END AS next_fast,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 1 THEN _t.last ELSE 0 END) ELSE 0 END AS next_last,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 2 THEN _t.slow ELSE 0 END) ELSE 0 END AS before_slow,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 2 THEN _t.fast ELSE 0 END) ELSE 0 END AS before_fast,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 2 THEN _t.last ELSE 0 END) ELSE 0 END AS before_last,
        sum(CASE WHEN _t.channel = 3 THEN _t.slow ELSE 0 END) AS together_slow,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 3 THEN _t.fast ELSE 0 END) ELSE 0 END AS together_fast,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 3 THEN _t.last ELSE 0 END) ELSE 0 END AS together_last,
        sum(CASE WHEN _t.channel = 4 THEN _t.slow ELSE 0 END) AS alike_slow,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 4 THEN _t.fast ELSE 0 END) ELSE 0 END AS alike_fast,
        CASE WHEN @ordered THEN sum(CASE WHEN _t.channel = 4 THEN _t.last ELSE 0 END) ELSE 0 END AS alike_last,
        sum(_t.liked) AS liked
    FROM _reach_terms AS _t
    GROUP BY _t.asker, _t.item_no
)

SELECT
    _s.* EXCLUDE (asker, item_no),
    _u.*,
    _i.*,
    _h.times,
    _h.bought,
    _h.seen,
    -- A new item's links only order it among the other new ones.
    (_i.popularity + CASE WHEN _i.is_new THEN 1e-9 ELSE 1 END * greatest(
        (_s.people_slow + _s.next_slow + _s.before_slow + _s.together_slow + _s.alike_slow + _s.liked) * _u.per_slow
        + (_s.people_fast + _s.next_fast + _s.before_fast + _s.together_fast + _s.alike_fast) * _u.per_fast
        + (_s.people_last + _s.next_last + _s.before_last + _s.together_last + _s.alike_last) * _u.per_last,
        0
    ))::FLOAT AS reach
FROM _reach_sums AS _s
JOIN query_table(allowed) AS _i ON _s.item_no = _i.item_no
JOIN query_table(activity) AS _u ON _s.asker = _u.asker
LEFT JOIN query_table(history) AS _h ON _s.asker = _h.asker AND _s.item_no = _h.item_no;
