SELECT popularity, events, traits FROM recsql.model_items WHERE model = $model ORDER BY item_no;
