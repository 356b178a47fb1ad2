-- The own items of the caller's _askers, by their learned chance of a repeat. It also reads _request.
CREATE OR REPLACE MACRO recsql._reorders(
    model, allow, deny, among, exclude, groups, max_per_group, boost
) AS TABLE
WITH
.read sql/serving/stages/moments.sql
.read sql/serving/stages/history.sql
.read sql/serving/stages/own_items.sql
.read sql/serving/stages/pair_relevance.sql
.read sql/serving/stages/reorders.sql
;
