-- A row for each asker: the size of the history, what its weights are multiplied by, the asker's
-- features, and how many candidates to take. A model from format 1 has no network, and plain sums.
CREATE OR REPLACE MACRO recsql._activity(request, askers, history) AS TABLE
SELECT
    _a.asker,
    _m.keeps_rated,
    _m.repeats,
    greatest(_m.shortlist_length, 150) AS pool,
    count(_h.item_no) AS items,
    coalesce(max(_h.deepest) + 1, 0) AS steps,
    CASE WHEN _m.repeats IS NULL THEN 1 ELSE coalesce(pow(sum(_h.slow), -0.5), 0) END AS per_slow,
    CASE WHEN _m.clock IS NULL THEN 0 ELSE coalesce(pow(sum(_h.fast), -0.5), 0) END AS per_fast,
    CASE WHEN _m.clock IS NULL THEN 0 ELSE coalesce(pow(sum(_h.last), -0.5), 0) END AS per_last,
    ln(1 + 16 * coalesce(min(_h.newest), 0)) AS absence,
    coalesce(1 - (sum(least(_h.times, 1)) + 1) / (sum(_h.times) + 1), 0) AS repeat_share
FROM query_table(askers) AS _a
LEFT JOIN query_table(history) AS _h ON _a.asker = _h.asker
CROSS JOIN query_table(request) AS _m
GROUP BY _a.asker, _m.keeps_rated, _m.repeats, _m.shortlist_length, _m.clock;
