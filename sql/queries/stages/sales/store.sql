INSERT INTO recsql.model_order_pairs BY NAME SELECT ? AS model, * FROM _recsql_rows;
