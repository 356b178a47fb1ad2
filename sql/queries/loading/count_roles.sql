SELECT count(*) AS "rows", count(COLUMNS('^(item_id|rated_at|sequence)$')) FROM @rows;
