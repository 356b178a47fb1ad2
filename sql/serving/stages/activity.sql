-- _request, _askers, _history → _activity: for each asker the size of the history, what its weights
-- are multiplied by, and the asker's features. A model from format 1, with no `repeats`, sums plainly.
_activity AS (
    SELECT
        _a.asker,
        _m.keeps_rated,
        _m.pool,
        _m.repeats,
        count(_h.item_no) AS items,
        CASE WHEN _m.repeats IS NULL THEN 1 ELSE coalesce(pow(sum(abs(_h.slow)), -0.5), 0) END AS per_slow,
.if ordered
        coalesce(CASE WHEN _m.clock IS NOT NULL THEN pow(sum(abs(_h.fast)), -0.5) END, 0) AS per_fast,
        coalesce(CASE WHEN _m.clock IS NOT NULL THEN pow(sum(abs(_h.last)), -0.5) END, 0) AS per_last,
.end
        coalesce(max(_h.deepest) + 1, 0) AS steps,
        ln(1 + 16 * coalesce(min(_h.newest), 0)) AS absence,
        coalesce(1 - (sum(sign(_h.times)) + 1) / (sum(_h.times) + 1), 0) AS repeat_share
    FROM _askers AS _a
    LEFT JOIN _history AS _h ON _a.asker = _h.asker
    CROSS JOIN _request AS _m
    GROUP BY _a.asker, _m.keeps_rated, _m.pool, _m.repeats, _m.clock
),
