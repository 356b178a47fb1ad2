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
