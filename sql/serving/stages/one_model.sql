_one_@table (@columns) AS NOT MATERIALIZED (
    FROM recsql.@table AS _t (@private) WHERE _0 = model::VARCHAR
),
