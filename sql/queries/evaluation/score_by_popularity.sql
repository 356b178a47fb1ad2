UPDATE scored SET predicted_rating = popularity
FROM popularity
WHERE scored.item_no = popularity.item_no;
