-- Number everyone who has an event or a row of attributes, in id order.
CREATE OR REPLACE TEMP TABLE _recsql_users AS
SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
FROM (SELECT user_id FROM recsql.rating_rows UNION SELECT user_id FROM recsql.users) AS known (id)
WHERE id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE _recsql_items AS
SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
FROM (SELECT item_id FROM recsql.rating_rows UNION SELECT item_id FROM recsql.items) AS known (id)
WHERE id IS NOT NULL;

-- A guest's order is a row of the log by itself, after the users' rows.
CREATE OR REPLACE TEMP TABLE _recsql_guests AS
SELECT id, (row_number() OVER (ORDER BY id) - 1 + (SELECT count(*) FROM _recsql_users))::INTEGER AS number
FROM (SELECT DISTINCT order_id FROM recsql.rating_rows WHERE user_id IS NULL) AS known (id)
WHERE id IS NOT NULL;
