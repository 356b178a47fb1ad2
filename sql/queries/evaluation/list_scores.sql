CREATE TEMP TABLE list_scores (
    method VARCHAR, scope VARCHAR, user_id VARCHAR,
    ndcg DOUBLE, hit_rate DOUBLE, list_recall DOUBLE, mrr DOUBLE
);
