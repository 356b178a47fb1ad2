-- What the log's order allows: how many events have a step, and whether the steps differ.
SELECT
    (SELECT clock FROM recsql.log_settings) AS clock,
    count(step) AS ordered,
    count(*) - count(step) AS unordered,
    min(step) < max(step) AS has_steps
FROM recsql.events
