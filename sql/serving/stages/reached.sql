-- _history, _activity, _followed, _seeds (asker, item_no), _offered (item_no, popularity, is_new, ...)
-- → _reached: each offered item that a history links to, and each seed, with a sum for each channel
-- under each weighting. `reach` adds them up, to pick the items that are worth a score.
_sums AS (
    SELECT
        _t.asker,
        _t.item_no,
        sum(CASE _t.channel WHEN 0 THEN _t.slow ELSE 0 END) AS people_slow,
        sum(CASE _t.channel WHEN 3 THEN _t.slow ELSE 0 END) AS together_slow,
        sum(CASE _t.channel WHEN 4 THEN _t.slow ELSE 0 END) AS alike_slow,
.if ordered
        sum(CASE _t.channel WHEN 0 THEN _t.fast ELSE 0 END) AS people_fast,
        sum(CASE _t.channel WHEN 0 THEN _t.last ELSE 0 END) AS people_last,
        sum(CASE _t.channel WHEN 1 THEN _t.slow ELSE 0 END) AS next_slow,
        sum(CASE _t.channel WHEN 1 THEN _t.fast ELSE 0 END) AS next_fast,
        sum(CASE _t.channel WHEN 1 THEN _t.last ELSE 0 END) AS next_last,
        sum(CASE _t.channel WHEN 2 THEN _t.slow ELSE 0 END) AS before_slow,
        sum(CASE _t.channel WHEN 2 THEN _t.fast ELSE 0 END) AS before_fast,
        sum(CASE _t.channel WHEN 2 THEN _t.last ELSE 0 END) AS before_last,
        sum(CASE _t.channel WHEN 3 THEN _t.fast ELSE 0 END) AS together_fast,
        sum(CASE _t.channel WHEN 3 THEN _t.last ELSE 0 END) AS together_last,
        sum(CASE _t.channel WHEN 4 THEN _t.fast ELSE 0 END) AS alike_fast,
        sum(CASE _t.channel WHEN 4 THEN _t.last ELSE 0 END) AS alike_last,
.end
        sum(_t.liked) AS liked
    FROM (
        FROM _followed
        UNION ALL
.if ordered
        SELECT _s.asker, _s.item_no, NULL, 0, 0, 0, 0 FROM _seeds AS _s
.else
        SELECT _s.asker, _s.item_no, NULL, 0, 0 FROM _seeds AS _s
.end
    ) AS _t
    GROUP BY _t.asker, _t.item_no
),

_reached AS (
    SELECT
        _s.*,
        _i.* EXCLUDE (item_no, popularity),
        _u.pool,
        _h.times,
        (_h.times > 0) IS TRUE AS had,
        _u.keeps_rated,
        -- A new item's links only order it among the other new ones.
        (_i.popularity + CASE WHEN _i.is_new THEN 1e-9 ELSE 1 END * greatest(
            (_s.people_slow + _s.together_slow + _s.alike_slow + _s.liked) * _u.per_slow
.if ordered
            + (_s.next_slow + _s.before_slow) * _u.per_slow
            + (_s.people_fast + _s.next_fast + _s.before_fast + _s.together_fast + _s.alike_fast) * _u.per_fast
            + (_s.people_last + _s.next_last + _s.before_last + _s.together_last + _s.alike_last) * _u.per_last
.end
            , 0
        ))::FLOAT AS reach
    FROM _sums AS _s
    JOIN _offered AS _i ON _s.item_no = _i.item_no
    JOIN _activity AS _u ON _s.asker = _u.asker
    LEFT JOIN _history AS _h ON _s.asker = _h.asker AND _s.item_no = _h.item_no
),
