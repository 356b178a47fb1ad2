CREATE OR REPLACE TEMP TABLE grid AS
FROM recsql.threshold_grid('scored', getvariable('liked_from'), $low, $high, $step);
