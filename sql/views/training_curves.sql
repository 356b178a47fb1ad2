CREATE OR REPLACE VIEW recsql.training_curves AS
SELECT model, round, step, train_rmse, held_out_rmse FROM recsql.model_steps;

COMMENT ON VIEW recsql.training_curves IS 'The error after each step of training, in the round that held ratings out and in the final one. Example: FROM recsql.training_curves ORDER BY model, round, step';
