SELECT count(*) = count(DISTINCT user_id) * count(DISTINCT item_id) FROM @rows;
