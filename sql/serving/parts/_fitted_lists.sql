-- The lists that a fit stores, from its shortlists: asker (a user_no), item_no, relevance, is_new.
CREATE OR REPLACE MACRO recsql._fitted_lists(model, shortlists, n) AS TABLE
WITH
_request AS (FROM recsql._request(model, NULL, n)),
_pairs AS (SELECT *, NULL AS item_id, 1 AS boost, true AS has_history FROM query_table(shortlists)),
.read sql/serving/stages/fitted.sql
.read sql/serving/stages/judged.sql
.read sql/serving/stages/ranked.sql

FROM _ranked AS _r WHERE _r.rank <= _r.list_length;
