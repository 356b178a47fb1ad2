SELECT
    @user_id AS user_id,
    @item_id AS item_id,
    predicted_rating,
    recommended,
    basis
FROM recsql.score('_recsql_pairs', model := $model);
