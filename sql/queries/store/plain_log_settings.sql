-- The settings of a log that has no columns but ids, ratings and times, from its rows.
.read sql/tables/log_settings.sql

INSERT INTO recsql.log_settings BY NAME
SELECT
    CASE WHEN count(rated_at) > 0 THEN 'time' END AS clock,
    count(rating) > 0 OR count(*) = 0 AS has_ratings,
    min(rating) AS low,
    max(rating) AS high
FROM recsql.rating_rows;
