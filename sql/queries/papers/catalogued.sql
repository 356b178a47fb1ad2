-- Keep the ratings of items that the catalogue describes, as the paper drops invalid ISBNs, and
-- number the users and items that are left.
CREATE TEMP TABLE _recsql_items AS
SELECT id, (row_number() OVER (ORDER BY id ASC) - 1)::INTEGER AS number
FROM (SELECT item_id FROM recsql.rating_rows INTERSECT SELECT item_id FROM recsql.items) AS kept (id);

CREATE TEMP TABLE _recsql_users AS
SELECT id, (row_number() OVER (ORDER BY id ASC) - 1)::INTEGER AS number
FROM (
    SELECT DISTINCT user_id FROM recsql.rating_rows WHERE item_id IN (SELECT id FROM _recsql_items)
) AS kept (id);

CREATE TEMP TABLE _recsql_guests (id VARCHAR, number INTEGER);
