-- A time split's cutoff and end. A cutoff is a time, so it never falls between equal times.
WITH
times AS (SELECT rated_at FROM recsql.events WHERE rated_at IS NOT NULL),
ends AS (SELECT min(rated_at) AS first, max(rated_at) AS last FROM times),

chosen AS (
    SELECT
        *,
        coalesce(
            $cutoff::TIMESTAMP,
            last - $horizon::INTERVAL,
            (
                SELECT least(
                    quantile_disc(rated_at, 1 - $share::DOUBLE), max(rated_at) FILTER (rated_at < last)
                )
                FROM times, ends
            )
        ) AS cutoff
    FROM ends
)

SELECT first, last, cutoff, least(cutoff + $horizon::INTERVAL, last) AS test_end FROM chosen
