SELECT order_id, customer_id, product_id, quantity, ordered_at FROM {{ source('raw', 'orders') }}
