-- Written by evaluate, a row per method, and kept through a refit.
CREATE TABLE IF NOT EXISTS recsql.model_evaluations (
    model VARCHAR,
    evaluated_at TIMESTAMP,  -- UTC, as all times here
    fitted_at TIMESTAMP,  -- of the stored model whose settings were evaluated
    split VARCHAR, cutoff TIMESTAMP, test_end TIMESTAMP, n INTEGER, include_rated BOOLEAN,
    method VARCHAR,
    ndcg DOUBLE, ndcg_se DOUBLE, lead DOUBLE, lead_se DOUBLE, test_users BIGINT,
    hit_rate DOUBLE, list_recall DOUBLE, mrr DOUBLE, coverage DOUBLE, half_life DOUBLE,
    ndcg_new DOUBLE, ndcg_new_se DOUBLE, lead_new DOUBLE, lead_new_se DOUBLE, test_users_new BIGINT,
    ndcg_repeat DOUBLE, ndcg_repeat_se DOUBLE, lead_repeat DOUBLE, lead_repeat_se DOUBLE,
    test_users_repeat BIGINT,
    rmse DOUBLE, mae DOUBLE, "precision" DOUBLE, recall DOUBLE, f1 DOUBLE, fallback_share DOUBLE,
    alpha DOUBLE, beta DOUBLE, gamma DOUBLE, test_ratings BIGINT,
    verdict VARCHAR,
    options VARCHAR  -- JSON: those of the fit
);
