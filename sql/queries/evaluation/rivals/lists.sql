-- A rival's lists for one scope: the best sellers, after the user's own recent items if $own_first.
CREATE OR REPLACE TEMP TABLE lists AS
WITH
listed AS (SELECT DISTINCT user_id FROM hits WHERE scope = $scope),

own AS (
    SELECT
        user_id,
        item_id,
        bool_or(kind <> 0) AS is_repeat,
        CASE WHEN $own_first AND min(kind) >= 0 THEN
            sum(0.5 ^ coalesce(age / $half_life::DOUBLE, 0))::FLOAT
        END AS weight
    FROM past SEMI JOIN listed USING (user_id)
    GROUP BY user_id, item_id
),

places AS (
    SELECT user_id, unnest(generate_series(1, count(item_id) + $n)) AS place
    FROM listed LEFT JOIN own USING (user_id)
    GROUP BY user_id
),

candidates AS (
    SELECT user_id, item_id FROM places JOIN sellers USING (place)
    UNION
    SELECT user_id, item_id FROM own
)

SELECT
    user_id,
    item_id,
    row_number() OVER (
        PARTITION BY user_id ORDER BY weight DESC NULLS LAST, place ASC NULLS LAST, item_id ASC
    ) AS rank
FROM candidates
LEFT JOIN own USING (user_id, item_id)
LEFT JOIN sellers USING (item_id)
WHERE $scope = 'all' OR coalesce(is_repeat, false) = ($scope = 'repeat')
QUALIFY rank <= $n;
