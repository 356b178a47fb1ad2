-- Each rating, with what the mean and two damped biases leave unexplained.
--   cells  a table with user_id, item_id, rating, one row per pair
-- Columns: those of cells, then mean, item_bias, user_bias, residual.
CREATE OR REPLACE MACRO recsql._baseline(cells) AS TABLE
WITH
_baseline_mean AS (SELECT _c.*, avg(_c.rating) OVER () AS mean FROM query_table(cells) AS _c),

_baseline_items AS (
    SELECT _c.*, sum(_c.rating - _c.mean) OVER _item / (count(*) OVER _item + 3) AS item_bias
    FROM _baseline_mean AS _c
    WINDOW _item AS (PARTITION BY _c.item_id)
),

_baseline_users AS (
    SELECT
        _c.*,
        sum(_c.rating - _c.mean - _c.item_bias) OVER _user / (count(*) OVER _user + 3) AS user_bias
    FROM _baseline_items AS _c
    WINDOW _user AS (PARTITION BY _c.user_id)
)

-- Rounded, so that the order of a parallel sum does not pass for variance.
SELECT _c.*, round(_c.rating - _c.mean - _c.item_bias - _c.user_bias, 10) AS residual
FROM _baseline_users AS _c;
