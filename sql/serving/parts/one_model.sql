(FROM (FROM recsql.@table AS _t (@private) WHERE _0 = model::VARCHAR) AS _t (@columns))
