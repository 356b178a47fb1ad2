SELECT user_id::VARCHAR AS user_id FROM recsql.stale_users WHERE model = $model;
