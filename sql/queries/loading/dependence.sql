-- Among the first rows: how many repeat a key, and the share of those with its commonest value.
WITH
pairs AS (
    SELECT @key::VARCHAR AS _key, @column::VARCHAR AS _value FROM @source WHERE @is_present LIMIT 20000
),

tallies AS (SELECT _key, count(*) AS times FROM pairs GROUP BY _key, _value),

keys AS (SELECT sum(times) - 1 AS repeats, max(times) - 1 AS agreeing FROM tallies GROUP BY _key)

SELECT coalesce(sum(repeats), 0)::BIGINT, coalesce(sum(agreeing) / nullif(sum(repeats), 0), 1)
FROM keys;
