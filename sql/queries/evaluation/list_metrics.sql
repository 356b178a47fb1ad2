-- A method's means over the users of each scope. Its gap to the model is taken user by user, which
-- cancels the noise that both share.
SELECT
    s.scope,
    avg(s.hit_rate) AS hit_rate,
    avg(s.list_recall) AS list_recall,
    avg(s.mrr) AS mrr,
    avg(s.ndcg) AS ndcg,
    stddev_samp(s.ndcg) / sqrt(count(*)) AS ndcg_se,
    avg(m.ndcg - s.ndcg) AS lead,
    stddev_samp(m.ndcg - s.ndcg) / sqrt(count(m.ndcg)) AS lead_se,
    count(*) AS test_users
FROM list_scores AS s
LEFT JOIN list_scores AS m
    ON m.method = 'model' AND s.method <> 'model' AND s.scope = m.scope AND s.user_id = m.user_id
WHERE s.method = $method
GROUP BY s.scope
