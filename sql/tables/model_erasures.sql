-- The models that learnt from a user who has since been erased. A refit takes a model off.
CREATE TABLE IF NOT EXISTS recsql.model_erasures (model VARCHAR);
