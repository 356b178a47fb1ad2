-- A load makes these views anew, which drops their comments.
COMMENT ON VIEW recsql.ratings IS 'The current rating of each user and item: of repeats, the latest. Example: FROM recsql.ratings WHERE user_id = 42';
COMMENT ON VIEW recsql.rating_rows IS 'Every loaded rating, repeats included, with its position in the source. Example: SELECT count(*) FROM recsql.rating_rows';
COMMENT ON VIEW recsql.users IS 'The loaded users and their attributes. Example: FROM recsql.users LIMIT 5';
COMMENT ON VIEW recsql.items IS 'The loaded items and their attributes. Example: FROM recsql.items LIMIT 5';
COMMENT ON VIEW recsql.item_titles IS 'The title of each item that has one. Example: FROM recsql.item_titles LIMIT 5';
