-- The rows of _allowed with the boost and the label that a call's tables give them, once checked.
CREATE OR REPLACE MACRO recsql._ruled(allowed, groups, max_per_group, boost) AS TABLE
WITH
_ruled_none AS (SELECT NULL AS item_id, NULL AS label, NULL AS boost WHERE false),

_ruled_labels AS (
    SELECT recsql._item_key(_g.item_id) AS _id, min(_g.label::VARCHAR) AS _label
    FROM query_table(coalesce(groups, '_ruled_none')) AS _g
    GROUP BY _id
    HAVING CASE
        WHEN _id IS NOT NULL AND count(DISTINCT _g.label) > 1
            THEN error(concat('groups gives the item ', _id, ' several labels: keep one for each item'))
        ELSE true
    END
),

_ruled_boosts AS (
    SELECT recsql._item_key(_b.item_id) AS _id, min(_b.boost::DOUBLE) AS _boost
    FROM query_table(coalesce(boost, '_ruled_none')) AS _b
    GROUP BY _id
    HAVING CASE
        WHEN NOT bool_and(coalesce(_b.boost::DOUBLE BETWEEN 0 AND 1e100, false))
            THEN error(concat('a boost must be a number from 0, and that of the item ', _id, ' is not'))
        WHEN _id IS NOT NULL AND max(_b.boost::DOUBLE) > _boost
            THEN error(concat('boost gives the item ', _id, ' several values: keep one for each item'))
        ELSE true
    END
),

_ruled_cap AS (
    SELECT max_per_group::BIGINT AS _cap
    WHERE CASE
        WHEN (groups IS NULL) <> (max_per_group IS NULL)
            THEN error('groups and max_per_group go together: give both')
        WHEN max_per_group::BIGINT < 1 THEN error('max_per_group must be 1 or more')
        ELSE true
    END
)

SELECT _i.* REPLACE (coalesce(_b._boost, 1) AS boost, _g._label AS label), _c._cap AS cap
FROM query_table(allowed) AS _i
LEFT JOIN _ruled_labels AS _g ON _i.item_id = _g._id
LEFT JOIN _ruled_boosts AS _b ON _i.item_id = _b._id
CROSS JOIN _ruled_cap AS _c;
