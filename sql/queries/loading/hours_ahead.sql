-- No time zone is more than 14 hours ahead of UTC, so later dates are simply in the future.
SELECT coalesce(max(hours) FILTER (hours BETWEEN 1 AND 14), 0)::INTEGER
FROM (SELECT ceil((epoch_us(max(rated_at)) - epoch_us(now())) / 3600e6) AS hours FROM recsql.rating_log);
