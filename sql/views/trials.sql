CREATE OR REPLACE VIEW recsql.trials AS
SELECT
    model,
    rank,
    trial,
    json_extract_string(options, 'predictor') AS predictor,
    json_extract_string(options, 'factors')::INTEGER AS factors,
    json_extract_string(options, 'regularization')::DOUBLE AS regularization,
    json_extract_string(options, 'coupling') AS coupling,
    json_extract_string(options, 'user_coupling')::DOUBLE AS user_coupling,
    json_extract_string(options, 'item_coupling')::DOUBLE AS item_coupling,
    json_extract_string(options, 'neighbours')::INTEGER AS neighbours,
    json_extract_string(options, 'shrinkage')::DOUBLE AS shrinkage,
    rmse, mae, metric, seconds, error, options, searched_at
FROM recsql.model_trials;

COMMENT ON VIEW recsql.trials IS 'The settings that the latest search tried for each model, with their errors on held-out ratings. Rank 1 is the best, and trial 1 has the defaults. Example: SELECT rank, factors, regularization, rmse FROM recsql.trials ORDER BY rank';
