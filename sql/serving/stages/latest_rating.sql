-- A pair's rating from its moments `_e`, by the rule of the view recsql.ratings. A join on that
-- view would make DuckDB group every user's rows first.
CASE
    WHEN count(_e.step) = count(*) THEN arg_max(_e.stars, (_e.step, _e.position))
    ELSE arg_max(_e.stars, (_e.position, _e.step))
END::FLOAT
