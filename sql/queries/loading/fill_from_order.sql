-- Some exports give an order's customer and date on its first line only.
UPDATE @table AS line SET @column = whole.value
FROM (
    SELECT order_id, min(@column) AS value
    FROM @table
    GROUP BY order_id
    HAVING min(@column) = max(@column) AND count(@column) < count(*)
) AS whole
WHERE line.order_id = whole.order_id AND line.@column IS NULL;
