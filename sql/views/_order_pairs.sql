-- score = a low estimate of the orders with both / √(each item's orders) × (1 − 1 / lift)².
--
-- The low estimate, (√orders − 1)², is about a Poisson count's 97.5% bound, and sinks a pair seen
-- twice. The last factor sinks a best seller, which is in an order no more often than in any other.
CREATE OR REPLACE VIEW recsql._order_pairs AS
SELECT
    p.model,
    p.item_no,
    p.other_no,
    p.orders::BIGINT AS orders,
    p.orders / p.item_orders AS confidence,
    p.orders / p.item_orders / p.other_orders * o.orders AS lift,
    (
        pow(sqrt(p.orders) - 0.98, 2) / sqrt((p.item_orders + 20.0) * (p.other_orders + 20.0))
        * pow(greatest(1 - 1 / lift, 0.001), 2)
    )::FLOAT AS score
FROM recsql.model_order_pairs AS p
JOIN recsql.model_orders AS o ON p.model = o.model;
