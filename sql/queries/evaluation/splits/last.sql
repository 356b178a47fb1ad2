.read sql/queries/evaluation/splits/last_steps.sql

CREATE TABLE parts AS
WITH stepped AS (
    SELECT *, CASE $clock WHEN 'time' THEN epoch(rated_at) ELSE sequence END AS step
    FROM recsql.rating_rows
)

SELECT
    * EXCLUDE (step, last_step),
    CASE WHEN last_step IS NULL OR step < last_step THEN false WHEN step = last_step THEN true END AS tested
FROM stepped
LEFT JOIN last_steps USING (user_id);
