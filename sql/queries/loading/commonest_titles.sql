-- An item's description varies between orders, and now and then holds a remark such as "damaged".
SELECT item_id, arg_max(title, (times, title)) AS title
FROM (
    SELECT item_id, title, count(*) AS times
    FROM (SELECT @item AS item_id, @title AS title FROM @source)
    WHERE item_id IS NOT NULL AND title IS NOT NULL
    GROUP BY item_id, title
)
GROUP BY item_id
