-- For each of `readings`, the share of the first present values of `source` that it reads.
SELECT avg((COLUMNS(*) IS NOT NULL)::INTEGER)
FROM (SELECT @readings FROM @source WHERE @is_present LIMIT 2000);
