-- The lists of recommend_many, from those users' _asked_events and a kernel's shortlists:
-- asker (as _askers numbers them), item_no, relevance, is_new, has_history.
CREATE OR REPLACE MACRO recsql._shortlisted(
    users, events, shortlists, n, model, alpha := NULL, beta := NULL, gamma := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n, NULL, 'relevance', alpha, beta, gamma)),
_askers AS (FROM recsql._askers(users)),
.if rated
_history AS (SELECT DISTINCT _e.asker, _e.item_no, _e.rating FROM query_table(events) AS _e),
.end

_pairs AS (
    SELECT _s.*, _i.item_id, 1 AS boost
    FROM query_table(shortlists) AS _s
    JOIN @model_items AS _i ON _s.item_no = _i.item_no
),

.read sql/serving/stages/predicted.sql
.read sql/serving/stages/ranked.sql
,
_listed AS (FROM _ranked)
.read sql/serving/stages/titled.sql
;
