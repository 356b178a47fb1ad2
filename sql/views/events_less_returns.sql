-- The log with its meaning, less returns and the purchases that they cancel.
--
-- A pair's purchases lie on a stack, and a return takes units off the top. So of a purchase there
-- remains what the balance never again falls below. Only pairs with a return go through the windows.
-- The joins are plain and nothing is materialized, so that a filter on an id reaches every scan.
CREATE OR REPLACE VIEW recsql.events AS
WITH
returned AS NOT MATERIALIZED (
    SELECT DISTINCT user_id, item_id FROM recsql.rating_rows WHERE @is_return
),

moves AS (
    SELECT *, @step AS step, @kind AS kind, @units AS units
    FROM recsql.rating_rows
    JOIN returned USING (user_id, item_id)
),

balances AS (
    SELECT *, sum(units) OVER so_far AS balance, row_number() OVER so_far AS place
    FROM moves
    WINDOW so_far AS (
        PARTITION BY user_id, item_id
        ORDER BY step ASC NULLS LAST, units DESC NULLS LAST, order_id ASC NULLS LAST
        ROWS UNBOUNDED PRECEDING
    )
),

remains AS (
    SELECT
        *,
        round(
            units - balance
            + min(balance) OVER (PARTITION BY user_id, item_id ORDER BY place DESC NULLS LAST),
            9
        ) AS kept
    FROM balances
)

SELECT user_id, item_id, rating, rated_at, position, @step AS step, order_id, quantity, event, @kind AS kind
FROM recsql.rating_rows
LEFT JOIN returned USING (user_id, item_id)
WHERE returned.user_id IS NULL AND (@is_return) IS NOT TRUE
UNION ALL
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    position,
    step,
    order_id,
    CASE WHEN units = 0 THEN quantity WHEN kept > 0 AND quantity IS NOT NULL THEN kept END AS quantity,
    event,
    kind
FROM remains
WHERE units = 0 OR kept > 0 OR rating IS NOT NULL;  -- a return takes back goods, not an opinion
