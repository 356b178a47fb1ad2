-- Some rows of a source, with every cell as text.
SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM @source LIMIT @limit OFFSET @start;
