-- A predictor's score as a rating: linear between the curve's evenly spaced points, flat outside.
-- The lambda names the place once. A macro would copy the whole score into each of its uses.
CREATE OR REPLACE MACRO recsql._curved(score, start, stop, points) AS
list_transform(
    [1 + least(greatest((score - start) / (stop - start), 0), 1) * (len(points) - 1)],
    lambda _at: points[floor(_at)::INTEGER] * (1 - _at % 1) + points[ceil(_at)::INTEGER] * (_at % 1)
)[1];
