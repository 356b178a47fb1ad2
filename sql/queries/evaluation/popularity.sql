-- Each item's popularity from 0 to 1, on a log scale, for the popularity control to threshold.
CREATE OR REPLACE TEMP VIEW popularity AS
SELECT item_no, item_id, ln(1 + ratings) / ln(1 + max(ratings) OVER ()) AS popularity
FROM recsql.model_items;
