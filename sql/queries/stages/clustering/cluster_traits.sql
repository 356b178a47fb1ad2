-- Keep the attribute values that a cluster holds more often than chance explains.
-- _recsql_held has id, attribute, value.
INSERT INTO recsql.model_traits
WITH
members AS (
    SELECT user_id, cluster FROM recsql.model_users WHERE model = $model AND cluster IS NOT NULL
),

sizes AS (
    SELECT cluster, count(*) AS users, (sum(count(*)) OVER ())::DOUBLE AS all_users
    FROM members
    GROUP BY cluster
),

holders AS (
    SELECT m.cluster, h.attribute, h.value, count(*) AS holders
    FROM _recsql_held AS h
    JOIN members AS m ON h.id = m.user_id
    GROUP BY ALL
),

shares AS (
    SELECT
        *,
        holders / users AS share,
        sum(holders) OVER (PARTITION BY attribute, value) / all_users AS overall_share,
        count(*) OVER () AS tests
    FROM holders
    JOIN sizes USING (cluster)
),

judged AS (
    SELECT
        *,
        (overall_share * all_users - holders) / (all_users - users) AS others_share,
        list_sum(list_transform(
            [
                [users, share, overall_share],
                [users, 1 - share, 1 - overall_share],
                [all_users - users, others_share, overall_share],
                [all_users - users, 1 - others_share, 1 - overall_share]
            ],
            lambda cell: if(cell[2] > 1e-12, cell[1] * cell[2] * ln(cell[2] / cell[3]), 0)
        )) AS evidence
    FROM shares
    WHERE share > overall_share AND holders >= $fewest_holders
)

SELECT $model, cluster, attribute, value, share, overall_share
FROM judged
WHERE evidence > ln(tests) + 1 AND share >= $least_lift * others_share
QUALIFY row_number() OVER (
    PARTITION BY cluster ORDER BY share - overall_share DESC, attribute ASC, value ASC
) <= $most_traits
ORDER BY ALL ASC;
