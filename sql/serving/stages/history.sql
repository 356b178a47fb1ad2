-- _request, _askers, _moments → _history: what each asker has done with each item. Ages are in the
-- model's horizons, from the later of the fit's last event and the asker's.
-- recsql/stages/ordering/histories.py is its twin for a fit.
_aged AS (
    SELECT
        _e.*,
        _m.liked_from::FLOAT AS liked_from,
.if ordered
        CASE WHEN _m.clock IS NULL THEN 0 ELSE dense_rank() OVER _latest_first - 1 END::DOUBLE AS back,
        CASE
            WHEN _m.clock = 'time' AND _e.dated IS NOT NULL
                THEN (greatest(_m.now, max(_e.dated) OVER _latest_first) - _e.dated) / _m.horizon
            ELSE 0
        END AS age,
.else
        0::DOUBLE AS back,
        0::DOUBLE AS age,
.end
        CASE _e.kind WHEN 1 THEN _e.events ELSE 0 END::DOUBLE AS goals
    FROM _moments AS _e, (SELECT _r.liked_from, _r.clock, _r.now, _r.horizon FROM _request AS _r) AS _m
    WINDOW _latest_first AS (PARTITION BY _e.asker ORDER BY _e.step DESC NULLS FIRST)
),

_totals AS (
    SELECT
        _e.asker,
        _e.item_no,
        _e.liked_from,
.if rated
.read sql/serving/stages/latest_rating.sql
.else
        NULL::FLOAT
.end
        AS rating,
        min(_e.back) AS since,
        max(_e.back) AS deepest,
        min(_e.age) AS newest,
.if repeats
        [
            ln(1 + sum(CASE WHEN _e.back < 15 THEN _e.goals * pow(0.7, _e.back) ELSE 0 END)),
            ln(1 + sum(_e.goals * pow(0.5, _e.age / 2))),
            ln(1 + min(_e.back)),
            ln(1 + 16 * min(_e.age)),
            ln(1 + 16 * (max(_e.age) - min(_e.age)) / greatest(sum(_e.goals) - 1, 1)),
            ln(1 + sum(CASE _e.kind WHEN 1 THEN _e.quantity ELSE 0 END) / greatest(sum(_e.goals), 1))
        ] AS bought,
.end
.if kinds
        ln(1 + sum(CASE _e.kind WHEN 0 THEN _e.events ELSE 0 END)) AS looks,
        max(CASE WHEN _e.kind = 0 AND _e.back < 15 THEN pow(0.7, _e.back) * pow(0.25, _e.age) ELSE 0 END) AS last_look,
        -- Steps are doubled, so that of a dislike and a goal at one step the dislike counts.
        CASE min(CASE _e.kind WHEN -1 THEN 2 * _e.back WHEN 1 THEN 2 * _e.back + 1 END) % 2
            WHEN 0 THEN -1 ELSE 1
        END AS sign,
.else
        1 AS sign,
.end
        sum(_e.goals) AS times
    FROM _aged AS _e
    GROUP BY _e.asker, _e.item_no, _e.liked_from
),

-- The three weightings, each negative for a dislike, and the first again for an item that is liked.
_history AS (
    SELECT
        _h.* EXCLUDE (liked_from, since, sign),
        _h.sign * pow(1 + _h.since, -0.3) AS slow,
.if ordered
        CASE WHEN _h.since < 15 THEN _h.sign * pow(0.7, _h.since) ELSE 0 END AS fast,
        CASE _h.since WHEN 0 THEN _h.sign ELSE 0 END::DOUBLE AS last,
.end
        CASE WHEN _h.times = 0 OR _h.sign < 0 OR _h.rating < _h.liked_from THEN 0 ELSE slow END AS liked
    FROM _totals AS _h
),

.read sql/serving/stages/activity.sql
