SELECT round, step, train_rmse, held_out_rmse
FROM recsql.training_curves
WHERE model = $model
ORDER BY round ASC, step ASC;
