-- The network of the learned order: output · max(0, hidden · features).
CREATE OR REPLACE MACRO recsql._logit(features, hidden, output) AS
list_inner_product(
    output, list_transform(hidden, lambda _unit: greatest(list_inner_product(_unit, features), 0))
);
