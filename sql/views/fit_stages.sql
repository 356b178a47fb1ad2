CREATE OR REPLACE VIEW recsql.fit_stages AS SELECT model, stage, seconds FROM recsql.model_stages;

COMMENT ON VIEW recsql.fit_stages IS 'How long each stage of the last fit took. Example: FROM recsql.fit_stages';
