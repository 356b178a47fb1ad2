CREATE OR REPLACE TEMP TABLE scored AS
SELECT asker, item_no, rating, predicted_rating, cluster_average, basis
FROM recsql._fitted_estimates($model, 'held_out');
