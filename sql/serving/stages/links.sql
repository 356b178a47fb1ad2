_links AS (
    FROM recsql.model_links AS _l (_model, _source, _target, _weight, _liked_weight, _channel)
    WHERE _model = model::VARCHAR
),
