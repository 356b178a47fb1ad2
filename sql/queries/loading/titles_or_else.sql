SELECT item_id, coalesce(preferred.title, other.title) AS title
FROM @first AS preferred
FULL JOIN @second AS other USING (item_id)
