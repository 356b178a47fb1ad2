SELECT
    rating, true AS recommended, NULL AS basis,
    (SELECT avg(rating) FROM recsql.rating_rows) AS predicted_rating
FROM rated
