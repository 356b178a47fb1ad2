-- Digests name the suspects, and only their pairs are compared. A repeat, a view or a return changes
-- no pair, so it counts by the number of events. A model from format 1 has no digests.
CREATE OR REPLACE VIEW recsql.stale_users AS
WITH
logged AS (
    SELECT
        _e.user_id,
        count(*) AS events,
.read sql/serving/stages/digests.sql
    FROM recsql.events AS _e
    WHERE _e.user_id IS NOT NULL
    GROUP BY _e.user_id
),

suspects AS (
    SELECT
        coalesce(l.model, u.model) AS model,
        coalesce(l.user_id, u.user_id) AS user_id,
        u.user_no,
        l.predictor,
        CASE WHEN u.events IS NULL AND u.user_no IS NOT NULL THEN 0 ELSE coalesce(l.events, 0) - coalesce(u.events, 0) END AS gained,
        u.events IS NOT NULL AND l.events_digest IS DISTINCT FROM u.events_digest AS events_differ
    FROM (SELECT m.model, m.predictor, logged.* FROM logged, recsql.model_info AS m) AS l
    FULL JOIN recsql.model_users AS u ON l.model = u.model AND l.user_id = u.user_id
    WHERE l.events_digest IS DISTINCT FROM u.events_digest
        OR l.ratings_digest IS DISTINCT FROM u.ratings_digest
        OR (u.events IS NULL AND u.ratings > 0)
),

seen AS (
    SELECT s.model, s.user_id, i.item_id, r.rating
    FROM suspects AS s
    JOIN recsql.model_ratings AS r ON s.model = r.model AND s.user_no = r.user_no
    JOIN recsql.model_items AS i ON r.model = i.model AND r.item_no = i.item_no
),

moments AS (
    SELECT s.model, s.user_id, e.item_id, e.step, e.position, avg(e.rating) AS stars
    FROM suspects AS s
    JOIN recsql.events AS e ON s.user_id = e.user_id
    WHERE e.kind = 1 AND (s.predictor IS NULL OR e.rating IS NOT NULL)
    GROUP BY ALL
),

current AS (
    SELECT
        _e.model,
        _e.user_id,
        _e.item_id,
.read sql/serving/stages/latest_rating.sql
        AS rating
    FROM moments AS _e
    GROUP BY _e.model, _e.user_id, _e.item_id
),

pairs AS (
    SELECT
        coalesce(c.model, s.model) AS model,
        coalesce(c.user_id, s.user_id) AS user_id,
        count(*) FILTER (s.model IS NULL) AS added,
        count(*) FILTER (s.model = c.model) AS changed,
        count(*) FILTER (c.model IS NULL) AS removed
    FROM current AS c
    FULL JOIN seen AS s ON c.model = s.model AND c.user_id = s.user_id AND c.item_id = s.item_id
    WHERE c.model IS NULL OR s.model IS NULL OR c.rating IS DISTINCT FROM s.rating
    GROUP BY ALL
)

SELECT
    s.model,
    s.user_id,
    greatest(p.added, s.gained - coalesce(p.changed, 0), 0) AS new_ratings,
    coalesce(p.changed, (s.gained = 0)::BIGINT) AS changed_ratings,
    greatest(p.removed, -s.gained, 0) AS removed_ratings
FROM suspects AS s
LEFT JOIN pairs AS p ON s.model = p.model AND s.user_id = p.user_id
WHERE p.model IS NOT NULL OR s.events_differ OR s.gained <> 0;

COMMENT ON VIEW recsql.stale_users IS 'The users whose events have changed since a model was fitted, so that their stored list is out of date. Example: FROM recsql.stale_users';
