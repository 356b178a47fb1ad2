-- The share of recent events whose item is among the loaded items. Recent is the latest tenth of
-- the log, but at least 1,000 events, and all of a log that has no order.
WITH
steps AS NOT MATERIALIZED (SELECT item_id, @step AS step FROM recsql.rating_rows),

recent AS (
    SELECT least(quantile_disc(step, 0.9 ORDER BY step ASC), max(step, 1000)[-1]) AS since FROM steps
)

SELECT coalesce(avg((item_id IN (SELECT item_id FROM recsql.items))::INTEGER), 1)
FROM steps, recent
WHERE (step < since) IS NOT TRUE;
