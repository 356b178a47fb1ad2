UPDATE recsql.rating_log SET rated_at = make_timestamptz(epoch_us(rated_at) - ?::BIGINT);
