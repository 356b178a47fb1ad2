-- The events of a table's users as they are now, in the columns of recsql/kernels/events.py.
-- A row stands for `events` of them, and has its pair's latest rating.
CREATE OR REPLACE MACRO recsql._asked_events(users, model) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp')),
_askers AS (FROM recsql._askers(users)),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/pair_ratings.sql

_valued AS (
    SELECT
        _e.asker,
        CASE WHEN _m.clock IS NULL THEN 0 ELSE coalesce(_e.step, 'inf'::DOUBLE) END AS step,
        _e.item_no,
.if rated
        CASE WHEN _e.kind = 1 AND _h.rating < _m.liked_from::FLOAT THEN 0.5 ELSE _e.kind END::FLOAT AS value,
        _h.rating,
.else
        _e.kind::FLOAT AS value,
.end
        _e.events,
        _e.quantity / _e.events AS quantity
    FROM _moments AS _e
.if rated
    JOIN _history AS _h ON _e.asker = _h.asker AND _e.item_no = _h.item_no
.end
    CROSS JOIN _request AS _m
)

FROM _valued;
