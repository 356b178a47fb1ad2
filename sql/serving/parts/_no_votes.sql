-- Stands in for _votes while the file has no k-NN model, since planning it slows every list.
CREATE OR REPLACE MACRO recsql._votes(model, profiles, history, pairs) AS TABLE
SELECT 0 AS asker, 0 AS item_no, 0 AS voters, 0::DOUBLE AS weight, 0::DOUBLE AS total WHERE false;
