-- The events of rows that have no rating, commonest first.
SELECT lower(event) AS word, sum(times)::BIGINT AS total
FROM (SELECT event, count(*) AS times FROM @rows WHERE (@is_rating) IS NOT TRUE GROUP BY event)
WHERE event IS NOT NULL
GROUP BY word
ORDER BY total DESC, word ASC;
