-- Errors and confusion measures of a table `judged`: rating, predicted_rating, recommended, basis.
WITH marked AS (SELECT *, rating::FLOAT >= $liked_from::FLOAT AS liked FROM judged)

SELECT
    sqrt(avg((predicted_rating - rating) ^ 2)) AS rmse,
    avg(abs(predicted_rating - rating)) AS mae,
    count(*) FILTER (liked AND recommended) / nullif(sum(recommended::INTEGER), 0) AS "precision",
    sum((liked AND recommended)::INTEGER) / nullif(sum(liked::INTEGER), 0) AS recall,
    2 * sum((liked AND recommended)::INTEGER)
    / nullif(sum(liked::INTEGER + recommended::INTEGER), 0) AS f1,
    avg((basis <> 'ratings')::INTEGER) AS fallback_share
FROM marked;
