-- From format 1. The install that follows makes the new tables, and every macro and view.
.read sql/tables/log_settings.sql
INSERT INTO recsql.log_settings DEFAULT VALUES;

-- Erasing left no mark but the ratings that it took from a model's copy.
.read sql/tables/model_erasures.sql
INSERT INTO recsql.model_erasures
SELECT m.model
FROM recsql.model_info AS m
WHERE m.ratings > (SELECT count(*) FROM recsql.model_ratings AS r WHERE r.model = m.model);

-- The private macros, of which not all come back.
DROP MACRO IF EXISTS recsql._curved;
DROP MACRO IF EXISTS recsql._grid_bin;
DROP MACRO IF EXISTS recsql._grid_edge;
DROP MACRO IF EXISTS recsql._objective;
DROP MACRO IF EXISTS recsql._wilson_bound;
DROP MACRO TABLE IF EXISTS recsql._allowed;
DROP MACRO TABLE IF EXISTS recsql._askers;
DROP MACRO TABLE IF EXISTS recsql._baseline;
DROP MACRO TABLE IF EXISTS recsql._contributions;
DROP MACRO TABLE IF EXISTS recsql._estimates;
DROP MACRO TABLE IF EXISTS recsql._fitted_estimates;
DROP MACRO TABLE IF EXISTS recsql._held_values;
DROP MACRO TABLE IF EXISTS recsql._history;
DROP MACRO TABLE IF EXISTS recsql._job;
DROP MACRO TABLE IF EXISTS recsql._judged;
DROP MACRO TABLE IF EXISTS recsql._lists;
DROP MACRO TABLE IF EXISTS recsql._of;
DROP MACRO TABLE IF EXISTS recsql._pcc;
DROP MACRO TABLE IF EXISTS recsql._profiles;
DROP MACRO TABLE IF EXISTS recsql._ranked;
DROP MACRO TABLE IF EXISTS recsql._request;
DROP MACRO TABLE IF EXISTS recsql._scored;
DROP MACRO TABLE IF EXISTS recsql._shortlist;
DROP MACRO TABLE IF EXISTS recsql._votes;

-- The learned order. A model with no network goes on ordering by the plain sum of its links.
ALTER TABLE recsql.model_info DROP COLUMN ranker_settings;
ALTER TABLE recsql.model_info ADD COLUMN cluster_weight DOUBLE;
ALTER TABLE recsql.model_info ADD COLUMN hidden DOUBLE[][];
ALTER TABLE recsql.model_info ADD COLUMN output DOUBLE[];
ALTER TABLE recsql.model_info ADD COLUMN repeats BOOLEAN;
ALTER TABLE recsql.model_info ADD COLUMN clock VARCHAR;
ALTER TABLE recsql.model_info ADD COLUMN now DOUBLE;
ALTER TABLE recsql.model_info ADD COLUMN horizon DOUBLE;
ALTER TABLE recsql.model_info ADD COLUMN include_rated BOOLEAN;
ALTER TABLE recsql.model_info ADD COLUMN catalogue_digest BIGINT;
ALTER TABLE recsql.model_users ADD COLUMN events INTEGER;
ALTER TABLE recsql.model_users ADD COLUMN events_digest BIGINT;
ALTER TABLE recsql.model_users ADD COLUMN ratings_digest BIGINT;
ALTER TABLE recsql.model_users ADD COLUMN rows_digest BIGINT;
ALTER TABLE recsql.model_items ADD COLUMN events INTEGER;
ALTER TABLE recsql.model_items ADD COLUMN traits FLOAT[];
ALTER TABLE recsql.model_items ADD COLUMN sales_fast FLOAT;
ALTER TABLE recsql.model_items ADD COLUMN sales FLOAT;
ALTER TABLE recsql.model_items ADD COLUMN sales_slow FLOAT;
ALTER TABLE recsql.model_links ADD COLUMN channel TINYINT DEFAULT 0;
