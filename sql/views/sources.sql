-- A load makes these views anew, which drops their comments.
COMMENT ON VIEW recsql.ratings IS 'The current rating of each user and item: of repeats, the latest. Example: FROM recsql.ratings WHERE user_id = 42';
COMMENT ON VIEW recsql.events IS 'The log less returns and what they cancel. kind is 1 for a goal or rating, 0 for a signal such as a view, -1 for a dislike. Example: FROM recsql.events WHERE user_id = 42';
COMMENT ON VIEW recsql.rating_rows IS 'Every loaded event, with repeats, guests and returns. Example: SELECT count(*) FROM recsql.rating_rows';
COMMENT ON VIEW recsql.users IS 'The loaded users and their attributes. Example: FROM recsql.users LIMIT 5';
COMMENT ON VIEW recsql.items IS 'The loaded items and their attributes. Example: FROM recsql.items LIMIT 5';
COMMENT ON VIEW recsql.item_titles IS 'The title of each item that has one. Example: FROM recsql.item_titles LIMIT 5';
