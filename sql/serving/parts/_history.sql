-- What each asker has done with each item. Ages are in the model's horizons, from the later of the
-- fit's last event and the asker's. recsql/stages/ordering/histories.py is its twin for a fit.
-- Columns: asker, item_no, rating, times (goal events), liked, sign (−1 if disliked), the weights
--   slow, fast and last, since (steps), newest (age), last_at, and the features `bought` and `seen`.
CREATE OR REPLACE MACRO recsql._history(request, moments) AS TABLE
WITH
_history_events AS (
    SELECT
        _e.*,
        _m.liked_from,
        (_e.kind = 1)::DOUBLE * _e.events AS goals,
        (_e.kind = 0)::DOUBLE * _e.events AS looks,
        CASE WHEN @ordered AND _m.clock IS NOT NULL THEN dense_rank() OVER _latest_first - 1 ELSE 0 END::DOUBLE AS back,
        CASE
            WHEN @ordered AND _m.clock = 'time' AND _e.dated IS NOT NULL
                THEN (greatest(_m.now, max(_e.dated) OVER _latest_first) - _e.dated) / _m.horizon
            ELSE 0
        END AS age,
        CASE WHEN back < 15 THEN pow(0.7, back) ELSE 0 END AS weight
    FROM query_table(moments) AS _e, query_table(request) AS _m
    WINDOW _latest_first AS (PARTITION BY _e.asker ORDER BY _e.step DESC NULLS FIRST)
)

SELECT
    _e.asker,
    _e.item_no,
.read sql/serving/parts/latest_rating.sql
    AS rating,
    sum(_e.goals) AS times,
    min(_e.back) AS since,
    max(_e.back) AS deepest,
    min(_e.age) AS newest,
    max(_e.dated) FILTER (_e.kind = 1) AS last_at,
    -- Back-steps doubled, so that of a dislike and a goal at one step the dislike counts.
    CASE WHEN min(CASE _e.kind WHEN -1 THEN 2 * _e.back WHEN 1 THEN 2 * _e.back + 1 END) % 2 = 0 THEN -1 ELSE 1 END AS sign,
    times > 0 AND sign = 1 AND coalesce(rating >= _e.liked_from::FLOAT, true) AS liked,
    pow(1 + since, -0.3) AS slow,
    max(_e.weight) AS fast,
    (since = 0)::DOUBLE AS last,
    [
        ln(1 + sum(_e.goals * _e.weight)),
        ln(1 + sum(_e.goals * pow(0.5, _e.age / 2))),
        ln(1 + since),
        ln(1 + 16 * newest),
        ln(1 + 16 * (max(_e.age) - newest) / greatest(times - 1, 1)),
        ln(1 + sum(CASE WHEN _e.kind = 1 THEN _e.quantity ELSE 0 END) / greatest(times, 1))
    ] AS bought,
    [ln(1 + sum(_e.looks)), max((_e.kind = 0)::DOUBLE * _e.weight * pow(0.25, _e.age)), (1 - sign) / 2] AS seen
FROM _history_events AS _e
GROUP BY _e.asker, _e.item_no, _e.liked_from;
