SELECT item_no, linked_no, weight, liked_weight
FROM recsql.model_links
WHERE model = $model AND channel = $channel;
