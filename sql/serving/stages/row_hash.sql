-- Of a row `r` of rating_rows and what rows mean. A user's digest is the sum.
hash(r.item_id, r.rating, r.rated_at, r.position, r.sequence, r.quantity, r.event, '@log_meaning') >> 32
