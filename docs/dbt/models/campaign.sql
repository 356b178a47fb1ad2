-- depends_on: {{ ref('recommender') }}
WITH
customers AS (SELECT DISTINCT customer_id AS user_id FROM {{ ref('order_lines') }} WHERE customer_id IS NOT NULL),
categories AS (SELECT product_id AS item_id, category AS label FROM {{ ref('catalogue') }})

FROM recsql.recommend_many('customers', n := 5, groups := 'categories', max_per_group := 2)
