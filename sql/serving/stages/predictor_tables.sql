-- The model's rows that profiles.sql and estimates.sql read.
_model_users AS (
    FROM (
        SELECT
            model AS _model, user_no AS _no, user_id AS _id, cluster AS _cluster, ratings AS _ratings,
            has_attributes AS _described, bias AS _bias, factors AS _factors
        FROM recsql.model_users
    )
    WHERE _model = model::VARCHAR
),

_model_items AS NOT MATERIALIZED (
    FROM (
        SELECT
            model AS _model, item_no AS _no, ratings AS _ratings, has_attributes AS _described,
            bias AS _bias, factors AS _factors, average AS _average
        FROM recsql.model_items
    )
    WHERE _model = model::VARCHAR
),

_model_ratings AS NOT MATERIALIZED (
    FROM recsql.model_ratings AS _r (_model, _user, _item, _rating) WHERE _model = model::VARCHAR
),

_model_averages AS (
    FROM recsql.model_averages AS _c (_model, _cluster, _item, _average, _raters)
    WHERE _model = model::VARCHAR
),
