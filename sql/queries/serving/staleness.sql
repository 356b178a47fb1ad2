-- Format 1 has no column catalogue_changed.
SELECT stale_users, list_bool_or([*COLUMNS('^(thresholds|catalogue)_changed$')]) AS all_are_stale
FROM recsql.staleness
WHERE model = $model;
