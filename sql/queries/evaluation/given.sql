SELECT user_id, item_id, @rating::DOUBLE AS rating, @event::VARCHAR AS event
FROM @table
WHERE coalesce(TRY_CAST(@quantity AS DOUBLE) >= 0, true)
