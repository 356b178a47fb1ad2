-- One log of purchases and stars: a review joins the order line of its date, or stands alone.
CREATE VIEW order_lines AS
SELECT o.order_id, o.customer_id, o.product_id, o.quantity, r.stars, o.ordered_at
FROM orders AS o
LEFT JOIN reviews AS r
    ON o.customer_id = r.customer_id AND o.product_id = r.product_id AND o.ordered_at = r.rated_at
UNION ALL BY NAME
SELECT r.customer_id, r.product_id, r.stars, r.rated_at AS ordered_at
FROM reviews AS r
ANTI JOIN orders AS o
    ON o.customer_id = r.customer_id AND o.product_id = r.product_id AND o.ordered_at = r.rated_at;
