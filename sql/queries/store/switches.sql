-- What the stored models need, and what a fit of today's log would.
SELECT
    s.has_ratings OR EXISTS (FROM recsql.model_info WHERE predictor IS NOT NULL) AS rated,
    s.clock IS NOT NULL OR EXISTS (FROM recsql.model_info WHERE clock IS NOT NULL) AS ordered,
    s.catalogue
FROM recsql.log_settings AS s;
