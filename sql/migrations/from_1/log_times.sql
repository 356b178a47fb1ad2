-- Format 1 kept UTC times with no zone, so an INSERT of now() was off by the caller's offset.
ALTER TABLE recsql.rating_log ALTER rated_at TYPE TIMESTAMPTZ USING make_timestamptz(epoch_us(rated_at));
