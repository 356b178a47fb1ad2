-- A predictor's score as a rating: linear between the curve's evenly spaced points, flat outside.
-- It takes two steps, because a macro repeats its argument's whole expression at each use.
CREATE OR REPLACE MACRO recsql._curve_place(score, start, stop, points) AS
1 + least(greatest((score - start) / (stop - start), 0), 1) * (len(points) - 1);

CREATE OR REPLACE MACRO recsql._curve_rating(place, points) AS
points[floor(place)::INTEGER] * (1 - place % 1) + points[ceil(place)::INTEGER] * (place % 1);
