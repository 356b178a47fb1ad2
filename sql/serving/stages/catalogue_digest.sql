SELECT sum(hash(item_id) >> 32)::BIGINT FROM recsql.items WHERE @catalogue
