-- Of one user's events `_e`: they change whenever an event does, and whenever a rating does.
sum(hash(_e.item_id, _e.step, _e.kind, _e.quantity) >> 32)::BIGINT AS events_digest,
sum(hash(_e.item_id, _e.step, _e.rating) >> 32)::BIGINT AS ratings_digest
