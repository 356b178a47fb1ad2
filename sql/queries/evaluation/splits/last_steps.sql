-- The step of each user's last goal event, for the users who did anything before it.
CREATE OR REPLACE TEMP TABLE last_steps AS
SELECT user_id, max(step) FILTER (kind = 1) AS last_step
FROM recsql.events
WHERE user_id IS NOT NULL
GROUP BY user_id
HAVING last_step > min(step);
