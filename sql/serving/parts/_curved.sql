-- A predictor's score as a rating: linear between the curve's evenly spaced points, flat outside.
CREATE OR REPLACE MACRO recsql._interpolated(points, place) AS
points[1 + floor(place)::INTEGER] * (1 - place % 1) + points[1 + ceil(place)::INTEGER] * (place % 1);

CREATE OR REPLACE MACRO recsql._curved(score, start, stop, points) AS
recsql._interpolated(
    points, least(greatest((score - start) / (stop - start), 0), 1) * (len(points) - 1)
);
