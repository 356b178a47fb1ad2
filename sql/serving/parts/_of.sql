-- One model's rows of a model table. The columns go by private names while the filter is in scope,
-- so that a caller's column passed as `model` is never taken for one of the table's.
CREATE OR REPLACE MACRO recsql._of(model_table, model) AS TABLE
SELECT COLUMNS('_(.*)') AS '\1'
FROM (
    FROM (SELECT COLUMNS('(.*)') AS '_\1' FROM query_table('recsql.' || model_table))
    WHERE _model = model::VARCHAR
);
