-- Number everyone who has a rating or a row of attributes, in id order.
CREATE OR REPLACE TEMP TABLE _recsql_users AS
SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
FROM (SELECT user_id FROM recsql.rating_rows UNION SELECT user_id FROM recsql.users) AS known (id)
WHERE id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE _recsql_items AS
SELECT id, (row_number() OVER (ORDER BY id) - 1)::INTEGER AS number
FROM (SELECT item_id FROM recsql.rating_rows UNION SELECT item_id FROM recsql.items) AS known (id)
WHERE id IS NOT NULL;
