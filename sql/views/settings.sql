CREATE OR REPLACE VIEW recsql.settings AS
SELECT m.model, m.option, json_extract_string(m.options, m.option) AS value
FROM (SELECT model, options, unnest(json_keys(options)) AS option FROM recsql.model_info) AS m;

COMMENT ON VIEW recsql.settings IS 'The options that each model was fitted with, one to a row. NULL means not set, or left to the fit. Example: FROM recsql.settings WHERE value IS NOT NULL';
