-- What the memory of a fit depends on.
WITH
per_item AS (SELECT count(*) AS ratings FROM recsql.rating_rows GROUP BY item_id),

counted AS (
    SELECT
        (SELECT list(ratings) FROM per_item) AS item_counts,
        (SELECT count(DISTINCT user_id) FROM recsql.rating_rows) AS raters,
        (SELECT count(*) FROM recsql.users) AS described_users,
        (SELECT count(*) FROM recsql.items) AS described_items
)

SELECT
    item_counts,
    raters,
    greatest(raters, described_users) AS users,
    greatest(len(item_counts), described_items) AS items
FROM counted;
