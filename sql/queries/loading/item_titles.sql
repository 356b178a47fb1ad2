SELECT item_id, @title::VARCHAR AS title FROM recsql.items WHERE @title IS NOT NULL
