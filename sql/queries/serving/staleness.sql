SELECT stale_users, thresholds_changed AS all_are_stale FROM recsql.staleness WHERE model = $model;
