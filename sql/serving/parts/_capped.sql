-- Lists under a cap on each label, with places kept for the best new items, in the order of `ranked`.
--   ranked: asker, rank, is_new, label, list_length and any other columns, with more rows than a list.
-- Columns: the same, with the rank in the list.
CREATE OR REPLACE MACRO recsql._capped(ranked, max_per_group, new_items := NULL) AS TABLE
WITH
_cap_limits AS (
    SELECT max_per_group::BIGINT AS _cap, coalesce(new_items::BIGINT, 0) AS _places
    WHERE CASE WHEN new_items::BIGINT < 0 THEN error('new_items must be 0 or more') ELSE true END
),

_cap_kinds AS (
    FROM query_table(ranked) AS _r, _cap_limits AS _l
    QUALIFY _r.label IS NULL OR _l._cap >= row_number() OVER (
        PARTITION BY _r.asker, _r.is_new, _r.label ORDER BY _r.rank ASC NULLS LAST
    )
),

_cap_reserved AS (
    SELECT
        _r.*,
        _r.is_new AND _r._places >= row_number() OVER (
            PARTITION BY _r.asker, _r.is_new ORDER BY _r.rank ASC NULLS LAST
        ) AS _reserved
    FROM _cap_kinds AS _r
),

_cap_groups AS (
    FROM _cap_reserved AS _r
    QUALIFY _r.label IS NULL OR _r._cap >= row_number() OVER (
        PARTITION BY _r.asker, _r.label ORDER BY _r._reserved DESC NULLS LAST, _r.rank ASC NULLS LAST
    )
),

_cap_lists AS (
    FROM _cap_groups AS _r
    QUALIFY _r.list_length >= row_number() OVER (
        PARTITION BY _r.asker ORDER BY _r._reserved DESC NULLS LAST, _r.rank ASC NULLS LAST
    )
)

SELECT _r.* EXCLUDE (_cap, _places, _reserved) REPLACE (
    (row_number() OVER (PARTITION BY _r.asker ORDER BY _r.rank ASC NULLS LAST))::INTEGER AS rank
)
FROM _cap_lists AS _r;
