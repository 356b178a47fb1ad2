-- The number of rows left out for each reason. Those that count have no reason.
SELECT CASE @cases END AS reason, count(*) FROM @rows GROUP BY reason;
