SELECT rating, count(*) AS times
FROM @rows
WHERE item_id IS NOT NULL
GROUP BY rating
HAVING isfinite(rating)
ORDER BY rating ASC;
