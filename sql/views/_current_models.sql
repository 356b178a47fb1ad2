-- The models whose stored lists were made with today's thresholds and catalogue.
CREATE OR REPLACE VIEW recsql._current_models AS
SELECT m.model, m.stored, '@file_stamp' AS file_stamp
FROM recsql.model_info AS m
.if rated
LEFT JOIN recsql.thresholds AS t ON m.model = t.model
WHERE [t.alpha, t.beta, t.gamma] IS NOT DISTINCT FROM [m.fitted_alpha, m.fitted_beta, m.fitted_gamma]
.else
WHERE true
.end
.if catalogue
    AND m.catalogue_digest = (
.read sql/serving/stages/catalogue_digest.sql
    );
.else
    AND m.catalogue_digest IS NULL;
.end
