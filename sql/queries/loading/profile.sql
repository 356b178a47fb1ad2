-- What the first values of a column are like. The columns are those of `Profile`.
WITH
texts AS (SELECT lower(@column::VARCHAR) AS text FROM @source WHERE @is_present LIMIT 10000),

tallies AS (
    SELECT text, TRY_CAST(replace(text, ',', '.') AS DOUBLE) AS number, count(*) AS times
    FROM texts
    GROUP BY text
)

SELECT
    coalesce(sum(times), 0)::BIGINT,
    count(*),
    coalesce(sum(times) FILTER (number IS NOT NULL) / sum(times), 0),
    coalesce(min(number), 0),
    coalesce(max(number), 0),
    coalesce(bool_and(number * 2 = floor(number * 2)), true),
    coalesce(min_by(text, (-times, text), 50), [])
FROM tallies;
