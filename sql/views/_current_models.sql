-- The models whose stored lists were made with today's thresholds and catalogue.
CREATE OR REPLACE VIEW recsql._current_models AS
SELECT m.model, m.stored, f.file_stamp
FROM recsql.model_info AS m
LEFT JOIN recsql.thresholds AS t ON m.model = t.model
CROSS JOIN recsql.meta AS f
WHERE [t.alpha, t.beta, t.gamma] IS NOT DISTINCT FROM [m.fitted_alpha, m.fitted_beta, m.fitted_gamma]
    AND m.catalogue_digest IS NOT DISTINCT FROM (
.read sql/serving/stages/catalogue_digest.sql
    );
