-- A row if the stored lists answer, and one user's rating rows are exactly those of the fit.
.read sql/queries/serving/answering.sql
    AND (
        SELECT sum(hash(item_id, rating::FLOAT))
        FROM recsql.rating_rows
        WHERE user_id = recsql._user_key($user)
    ) = (
        SELECT sum(hash(i.item_id, r.rating))
        FROM recsql.model_ratings AS r
        JOIN recsql.model_users AS u USING (model, user_no)
        JOIN recsql.model_items AS i USING (model, item_no)
        WHERE r.model = $model AND u.user_id = recsql._user_key($user)
    );
