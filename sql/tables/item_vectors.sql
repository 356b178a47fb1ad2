-- Of length 1, or 0 for an item that is like nothing. They order the items that are not among an
-- item's closest in model_similar. A model of format 1 has none.
CREATE TABLE IF NOT EXISTS recsql.model_item_vectors (model VARCHAR, item_no INTEGER, vector FLOAT[24]);
